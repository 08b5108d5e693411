import { type RawBuilder, sql } from 'kysely'
import type { Hex } from 'viem'
import { decodeHubEvent, decodeTournamentEvent, type LogEntry, type TournamentEntry } from '../engine/index.js'
import type { Db } from './connect.js'
import type { LobbySelection } from './lobbySelection.js'
import { withAddedColumns } from './unmigrated.js'

type Row = { position: bigint; block: bigint; hash: Hex; topics: Hex; data: Hex; mark: bigint | null }

/** `end` is the position of the last event read, which counts events that this release does not know. */
export type LogSlice = { entries: LogEntry[]; tournamentEntries: TournamentEntry[]; end: bigint | undefined }

async function read(db: Db, where: RawBuilder<unknown>): Promise<LogSlice> {
  const events = withAddedColumns(sql`
    select position, block_number as block, transaction_hash as hash, topics, data, hub_event_count as mark
    from events where ${where}`)
  // Renaming each row's keys would take a third of the time.
  const { rows } = await sql<Row>`${events} order by position`.execute(db.withoutPlugins())
  const entries: LogEntry[] = []
  const tournamentEntries: TournamentEntry[] = []
  for (const { position, block, hash, topics, data, mark } of rows) {
    const log = { topics: [topics.slice(0, 66) as Hex, `0x${topics.slice(66)}` as const], data }
    if (mark === null) {
      const event = decodeHubEvent(log)
      if (event) entries.push({ position, blockNumber: block, transactionHash: hash, event })
    } else {
      const event = decodeTournamentEvent(log)
      if (event) tournamentEntries.push({ position, blockNumber: block, transactionHash: hash, event })
    }
  }
  return { entries, tournamentEntries, end: rows.at(-1)?.position }
}

/** About `limit` events after a position. It goes on to the end of a block, so that no reader shows half of one. */
export function readLogAfter(db: Db, position: bigint, limit: number): Promise<LogSlice> {
  const edge = position + BigInt(limit)
  const nextBlockAt = sql`
    select position from events
    where position > ${edge} and block_number > (select block_number from events where position = ${edge})
    order by position limit 1`
  return read(db, sql`position > ${position} and position < coalesce((${nextBlockAt}), 9223372036854775807)`)
}

/** The events of some lobbies, up to and including a position. */
export async function readLobbyLogs(db: Db, lobbies: LobbySelection, upTo: bigint): Promise<LogEntry[]> {
  return (await read(db, sql`${lobbies('lobby_id')} and position <= ${upTo}`)).entries
}

/** The events of some tournaments, up to and including a position. */
export async function readTournamentLogs(
  db: Db,
  tournamentIds: readonly bigint[],
  upTo: bigint,
): Promise<TournamentEntry[]> {
  return (await read(db, sql`tournament_id = any(${tournamentIds}::int8[]) and position <= ${upTo}`)).tournamentEntries
}

/** The hub's events that are about no lobby, up to and including a position. */
export async function readGovernanceLog(db: Db, upTo: bigint): Promise<LogEntry[]> {
  return (await read(db, sql`lobby_id is null and hub_event_count is null and position <= ${upTo}`)).entries
}

/** The lobbies that these entries touch and do not open. */
export function lobbiesBegunEarlier(entries: readonly LogEntry[]): bigint[] {
  const isOpenedHere = new Map<bigint, boolean>()
  for (const { event } of entries) {
    if ('lobbyId' in event && !isOpenedHere.has(event.lobbyId)) {
      isOpenedHere.set(event.lobbyId, event.name === 'LobbyOpened')
    }
  }
  return [...isOpenedHere].filter(([, openedHere]) => !openedHere).map(([id]) => id)
}
