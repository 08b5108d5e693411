import { type RawBuilder, sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { Duty } from '../duty.js'
import type { ChainTime } from '../plan/chainTime.js'
import { closeDuties, openDuties } from '../plan/storeDuties.js'
import type { Policies } from '../policy/policyOf.js'
import { asRows } from '../record/asRows.js'
import { loadTournaments } from './loadTournaments.js'
import { planTournament } from './planTournament.js'

// A row that the indexer has locked is about to be due anyway, and waiting for it could deadlock. So all here skip those.

/** A tournament's row in the agenda, as it was before the tournament was read. */
export type TournamentEntry = { tournamentId: bigint; revision: bigint }

export type TournamentReview = { duties: Duty[]; nextAt: Map<bigint, bigint | undefined> }

const TOURNAMENTS_PER_REVIEW = 50

/** The rows that meet `where`, a page at a time. */
export async function* tournamentPages(db: Db, where: RawBuilder<boolean>): AsyncGenerator<TournamentEntry[]> {
  const entries = db.selectFrom('tournamentAgenda').select(['tournamentId', 'revision'])
  const all = await entries.where(where).orderBy('dueAt').orderBy('tournamentId').execute()
  for (let from = 0; from < all.length; from += TOURNAMENTS_PER_REVIEW)
    yield all.slice(from, from + TOURNAMENTS_PER_REVIEW)
}

/** Has the planner look again at the tournaments whose rows meet `where`. */
export async function markTournaments(tx: Db, where: RawBuilder<boolean>): Promise<void> {
  await sql`
    update tournament_agenda set due_at = 0
    where tournament_id in (select tournament_id from tournament_agenda where ${where} for update skip locked)`.execute(
    tx,
  )
}

/** The tournaments that await the randomness or the result of one of these lobbies. */
export const awaiting = (lobbyIds: readonly bigint[]): RawBuilder<boolean> => sql`
  tournament_id in (
    select tournament_id from tournament_lobbies where lobby_id = any(${lobbyIds}::bigint[]) and result = 'PENDING'
    union all select id from tournaments where draw_lobby_id = any(${lobbyIds}::bigint[])
  )`

/** Works out the duties of some tournaments. It only reads, and asks the chain nothing. */
export async function reviewTournaments(
  reviewer: Policies & { db: Db },
  entries: readonly TournamentEntry[],
  time: ChainTime,
): Promise<TournamentReview> {
  const ids = entries.map(({ tournamentId }) => tournamentId)
  const plans = (await loadTournaments(reviewer, ids)).map((kept) => ({
    ...kept.tournament,
    ...planTournament(kept, time),
  }))
  return { duties: plans.flatMap(({ duties }) => duties), nextAt: new Map(plans.map(({ id, nextAt }) => [id, nextAt])) }
}

/** Makes the records of these tournaments agree with a review of them, and lets go of those that are over. */
export async function storeTournamentReview(
  tx: Db,
  entries: readonly TournamentEntry[],
  { duties, nextAt }: TournamentReview,
): Promise<void> {
  const rows = entries.map(({ tournamentId: id, revision }) => ({ id, seen: revision, next_at: nextAt.get(id) }))
  const ids = rows.map(({ id }) => id)
  await openDuties(tx, duties)
  await closeDuties(
    tx,
    'tournament',
    sql`tournament_id = any(${ids}::bigint[]) and id <> all(${duties.map(({ id }) => id)}::text[])`,
  )
  await sql`
    with unchanged as (
      select id, next_at, not exists (
        select from tournaments where tournaments.id = entry.id and (ended_at is null or held > 0 or escrowed > 0)
      ) as is_over
      from tournament_agenda join ${asRows(rows, 'entry', { id: 'bigint', seen: 'bigint', next_at: 'bigint' })} on tournament_id = id
      where tournament_id = any(${ids}::bigint[]) and revision = seen
      for update of tournament_agenda skip locked
    ), dropped as (
      delete from tournament_agenda using unchanged where tournament_id = id and is_over
    )
    update tournament_agenda set due_at = next_at from unchanged
    where tournament_id = id and not is_over and due_at is distinct from next_at`.execute(tx)
}
