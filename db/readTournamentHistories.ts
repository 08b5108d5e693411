import { sql } from 'kysely'
import type { Hex } from 'viem'
import { decodeTournamentEvent, type ProfileRecord, type TournamentEntry } from '../engine/index.js'
import type { Db } from './connect.js'
import type { LobbySelection } from './lobbySelection.js'
import { readTournamentLogs } from './readLog.js'

/** All that the log says of one tournament. `brought` is each profile's record when it joined, by its id. */
export type TournamentHistory = { id: bigint; entries: TournamentEntry[]; brought: Map<bigint, ProfileRecord> }

/** The tournaments that these entries are about. */
export function tournamentsOf(entries: readonly TournamentEntry[]): bigint[] {
  return [...new Set(entries.flatMap(({ event }) => ('tournamentId' in event ? event.tournamentId : [])))]
}

/** Those of some tournaments that the log has created, up to and including a position. */
export async function readTournamentIds(db: Db, tournaments: LobbySelection, upTo: bigint): Promise<bigint[]> {
  const { rows } = await sql<{ id: bigint }>`
    select tournament_id as id from events
    where ${tournaments('tournament_id')} and name = 'TournamentCreated' and position <= ${upTo}`.execute(db)
  return rows.map(({ id }) => id)
}

/** Some tournaments, up to and including a position. What other tournaments cost is one look-up for each entrant. */
export async function readTournamentHistories(
  db: Db,
  ids: readonly bigint[],
  upTo: bigint,
): Promise<TournamentHistory[]> {
  if (ids.length === 0) return []
  const histories = new Map<bigint, TournamentHistory>(ids.map((id) => [id, { id, entries: [], brought: new Map() }]))
  for (const entry of await readTournamentLogs(db, ids, upTo)) {
    if ('tournamentId' in entry.event) histories.get(entry.event.tournamentId)?.entries.push(entry)
  }
  // Both events have the profile's id in the same bytes, which `events_record` indexes.
  const { rows } = await sql<{ id: bigint; topics: Hex; data: Hex }>`
    select joined.tournament_id as id, last.topics, last.data
    from events joined, lateral (
      select topics, data from events
      where name = 'RecordChanged' and substring(data from 161 for 32) = substring(joined.data from 161 for 32)
        and position < joined.position
      order by position desc limit 1
    ) last
    where joined.tournament_id = any(${ids}::int8[]) and joined.name = 'PlayerJoined' and joined.position <= ${upTo}
  `.execute(db)
  for (const { id, topics, data } of rows) {
    const event = decodeTournamentEvent({ topics: [topics.slice(0, 66) as Hex, `0x${topics.slice(66)}`], data })
    if (event?.name === 'RecordChanged') histories.get(id)?.brought.set(event.profileId, event.record)
  }
  return [...histories.values()]
}
