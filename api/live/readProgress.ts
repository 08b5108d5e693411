import { type RawBuilder, sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { fitsInt8 } from '../fitsInt8.js'
import { type ListedDivergence, listDivergences } from '../lists/listDivergences.js'
import { showsListings } from './concerns.js'
import type { Watch } from './readWatch.js'
import type { Mark } from './resume.js'

/** What has happened since a mark. */
export type Progress = {
  mark: Mark
  reorged: boolean
  divergences: ListedDivergence[]
  /** More divergences can be read at once, or when their lobbies have been projected. */
  more: 'now' | 'later' | undefined
}

type Standing = { epoch: string; takeback: bigint; reorged: boolean }

const isId = (column: string, id: bigint): RawBuilder<unknown> =>
  fitsInt8(id) ? sql`${sql.ref(column)} = ${id}` : sql`false`

function isOfLobby(watch: Watch): RawBuilder<unknown> {
  const { lobbyId, game, token, opener, key, openedFrom, openedTo, accounts, phases } = watch.scope
  const conditions = [sql`lobby_id is not null`]
  if (typeof lobbyId === 'bigint') conditions.push(isId('lobbyId', lobbyId))
  if (game) conditions.push(sql`game = ${game}::citext`)
  if (token) conditions.push(sql`token = ${token}::citext`)
  if (opener) conditions.push(sql`opener = ${opener}::citext`)
  if (key) conditions.push(sql`key = ${key}::text`)
  if (typeof openedFrom === 'bigint') conditions.push(sql`opened_at >= ${openedFrom}::numeric`)
  if (typeof openedTo === 'bigint') conditions.push(sql`opened_at <= ${openedTo}::numeric`)
  if (accounts.length > 0) conditions.push(sql`accounts @> ${accounts}::text[]`)
  if (phases) conditions.push(sql`phases && ${phases}::text[]`)
  if (watch.filter.kind) conditions.push(sql`${watch.filter.kind}::text = any(kinds)`)
  return sql.join(conditions, sql` and `)
}

/** For a tournament that is shown through a lobby or an account. */
function isOfTournament({ reach, scope: { lobbyId, game, accounts } }: Watch): RawBuilder<unknown> {
  if (!reach) return sql`false`
  const conditions = [sql`tournament_id is not null and (lobby_id is null or ${reach.lobbies}::boolean)`]
  if (typeof lobbyId === 'bigint') {
    conditions.push(
      sql`tournament_id = (select tournament_id from tournament_lobbies where ${isId('lobbyId', lobbyId)})`,
    )
  }
  if (game) conditions.push(sql`game = ${game}::citext`)
  if (accounts.length > 0) {
    conditions.push(sql`(accounts @> ${accounts}::text[] or lobby_id is not null and ${accounts}::text[] <@ array(
      select player::text from tournament_entrants entrant where entrant.tournament_id = takebacks.tournament_id
    ))`)
  }
  return sql.join(conditions, sql` and `)
}

/** A `resume` does not say which accounts had been shown, so the lobbies and tournaments of any count. */
function isOfOthers({ subject, reach, reachesPlayers }: Watch): RawBuilder<unknown> {
  // There, `reorged` is about the list alone.
  if (subject === 'replayDivergences') return sql`false`
  const ofTournament = sql`tournament_id is not null and (lobby_id is null or ${reach?.lobbies ?? false}::boolean)`
  return sql`(${reachesPlayers}::boolean and lobby_id is not null) or (${reach?.strangeTournaments ? ofTournament : sql`false`})`
}

/** Whether a row of `takebacks` is about something that the subscription could have shown. */
function isInScope(watch: Watch): RawBuilder<unknown> {
  const { tournamentId } = watch.scope
  const isOfSubject =
    tournamentId === undefined
      ? sql`${isOfLobby(watch)} or ${isOfTournament(watch)}`
      : isId('tournamentId', tournamentId)
  const isListing = sql`lobby_id is null and tournament_id is null and ${showsListings(watch)}::boolean`
  return sql`(${isOfSubject} or ${isOfOthers(watch)} or ${isListing})`
}

async function readStanding(db: Db, watch: Watch, since: Mark | undefined): Promise<Standing> {
  const reader = watch.subject === 'replayDivergences' ? 'replay' : 'projection'
  const { rows } = await sql<Standing>`
    select left(md5(extract(epoch from min(applied_at))::text), 12) as epoch,
      (select coalesce(max(revision), 0) from takebacks where reader = ${reader}) as takeback,
      exists (
        select from takebacks
        where reader = ${reader} and revision > ${since?.takeback ?? null}::int8 and ${isInScope(watch)}
      ) as reorged
    from potkeeper_migrations`.execute(db)
  return rows[0] as Standing
}

/**
 * `ready` stops before a find whose event is not projected yet. The replay can be ahead of the projection, and a
 * filter by game would pass over a divergence whose lobby has no row.
 */
async function readLastFinds(db: Db): Promise<{ last: bigint; ready: bigint }> {
  const { rows } = await sql<{ last: bigint; unready: bigint | null }>`
    select (select coalesce(greatest(max(found), max(cured)), 0) from finds) as last, (
      select min(found + 0) from finds join replay_divergences using (position, kind)
      where position > (select position from cursors where name = 'projection')
    ) as unready`.execute(db)
  const { last = 0n, unready = null } = rows[0] ?? {}
  return { last, ready: unready === null ? last : unready - 1n }
}

/** Reads in the snapshot that the update is then executed in. */
export async function readProgress(db: Db, watch: Watch, given: Mark | undefined, size: number): Promise<Progress> {
  const { epoch, takeback, ...standing } = await readStanding(db, watch, given)
  const finds = watch.subject === 'replayDivergences' ? await readLastFinds(db) : undefined
  // Of another database, or of this one before it was restored: nothing that the client holds can be vouched for.
  const isForeign =
    given !== undefined &&
    (given.epoch !== epoch || given.takeback > takeback || (given.find ?? 0n) > (finds?.last ?? 0n))
  const reorged = isForeign || standing.reorged
  if (!finds) return { mark: { epoch, takeback, find: undefined }, reorged, divergences: [], more: undefined }

  const since = isForeign ? undefined : given?.find
  const upTo = since !== undefined && since > finds.ready ? since : finds.ready
  const number = sql.ref(watch.filter.resolved ? 'finds.cured' : 'finds.found')
  const read = async (after: bigint, order: 'asc' | 'desc'): Promise<(ListedDivergence & { number: bigint })[]> => {
    const { rows } = await sql<ListedDivergence & { number: bigint }>`
      select listed.*, ${number} as number
      from (${listDivergences(watch.filter).rows}) listed join finds using (position, kind)
      where ${number} > ${after} and ${number} <= ${upTo}
      order by ${number} ${sql.raw(order)} limit ${size + 1}`.execute(db)
    return rows
  }
  const unsent = since === undefined ? [] : await read(since, 'asc')
  if (unsent.length > size) {
    const divergences = unsent.slice(0, size)
    return { mark: { epoch, takeback, find: divergences.at(-1)?.number }, reorged, divergences, more: 'now' }
  }
  const divergences = since === undefined || reorged ? (await read(0n, 'desc')).slice(0, size).reverse() : unsent
  return { mark: { epoch, takeback, find: upTo }, reorged, divergences, more: upTo < finds.last ? 'later' : undefined }
}
