import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { Duty } from '../duty.js'
import { asRows } from '../record/asRows.js'
import { type Stuck, storeStuck } from '../stuck/storeStuck.js'
import { awaiting, markTournaments } from '../tournaments/tournamentAgenda.js'
import type { Review } from './createReviewer.js'
import { owedPayments } from './planPayments.js'
import { closeDuties, openDuties } from './storeDuties.js'

/** A lobby's row in the agenda, as it was before the lobby was read. */
export type AgendaEntry = { lobbyId: bigint; revision: bigint }

async function closeOthers(tx: Db, lobbyIds: readonly bigint[], duties: readonly Duty[]): Promise<void> {
  const moves = duties.filter(({ lane }) => lane !== 'PAYMENT').map(({ id }) => id)
  const others = sql<boolean>`
    lobby_id = any(${lobbyIds}::bigint[]) and tournament_id is null
    and id not in (select unnest(${moves}::text[]) union all select id from (${owedPayments(lobbyIds)}) as owed)`
  await closeDuties(tx, 'lobby', others)
}

/** A row that the indexer has locked or changed since is left due, and waiting for it could deadlock. */
async function reschedule(tx: Db, entries: readonly AgendaEntry[], nextAt: Review['nextAt']): Promise<void> {
  const rows = entries.map(({ lobbyId, revision }) => ({ id: lobbyId, seen: revision, next_at: nextAt.get(lobbyId) }))
  await sql`
    with unchanged as (
      select id, next_at, not exists (
        select from lobbies where lobbies.id = entry.id and (held > 0 or phase not in ('RESOLVED', 'CANCELLED'))
      ) as is_over
      from agenda join ${asRows(rows, 'entry', { id: 'bigint', seen: 'bigint', next_at: 'numeric' })} on lobby_id = id
      where lobby_id = any(${rows.map(({ id }) => id)}::bigint[]) and revision = seen
      for update of agenda skip locked
    ), dropped as (
      delete from agenda using unchanged where lobby_id = id and is_over
    )
    update agenda set due_at = next_at from unchanged
    where lobby_id = id and not is_over and due_at is distinct from next_at`.execute(tx)
}

/** Makes the records of these lobbies agree with a review of them. Returns the lobbies that it newly finds stuck. */
export async function storeReview(tx: Db, entries: readonly AgendaEntry[], review: Review): Promise<Stuck[]> {
  const lobbyIds = entries.map(({ lobbyId }) => lobbyId)
  await openDuties(tx, review.duties)
  await closeOthers(tx, lobbyIds, review.duties)
  const news = await storeStuck(tx, review.stuck, sql`kind <> 'REFUSED' and lobby_id = any(${lobbyIds}::bigint[])`)
  await markTournaments(tx, awaiting(lobbyIds))
  await reschedule(tx, entries, review.nextAt)
  return news
}
