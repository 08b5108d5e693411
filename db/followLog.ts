import { sql } from 'kysely'
import type { LogEntry } from '../engine/index.js'
import type { Db } from './connect.js'
import { fenced, type Lease } from './leases.js'
import { type LobbySelection, lobbiesFrom, lobbiesIn } from './lobbySelection.js'
import { notify } from './notifications.js'
import { type LogSlice, readLobbyLogs, readLogAfter } from './readLog.js'
import { tournamentsOf } from './readTournamentHistories.js'
import { recordTakeback } from './recordTakeback.js'
import type { CursorName, CursorRow } from './tables.js'

/** Work that is ready to store. All reading and folding is done before the transaction opens. */
export type Change = {
  write(tx: Db): Promise<void>
  /** Called only if the write was committed. */
  committed?(): void
}

/** The part of a reader that derives rows tournament by tournament. It reads their histories itself. */
export type TournamentReader = {
  /** The rows for these tournaments' events after one position and up to another. `undefined` if they cannot be made yet. */
  advance(ids: bigint[], after: bigint, upTo: bigint): Promise<Change | undefined>
  /** Replaces all rows of these tournaments with those of the log up to a position. */
  refold(tournaments: LobbySelection, upTo: bigint): Promise<Change | undefined>
  /** Up to `limit` tournaments whose rows reflect an event after `position`. */
  touchedAfter(position: bigint, limit: number): Promise<bigint[]>
  /** Those of these tournaments that an upgrade must refold. */
  outdatedAmong?(tournaments: LobbySelection, upTo: bigint): Promise<bigint[]>
}

/** Something that derives rows from the log, lobby by lobby. */
export type LogReader = {
  name: CursorName
  /** Rows that another version wrote are rebuilt. */
  version: string
  /** For a reader that can keep some of the rows that another version wrote. */
  upgrade?: {
    isPossibleFrom(version: string): boolean
    /** Those of these lobbies that must be refolded. */
    outdatedAmong(lobbies: LobbySelection): Promise<bigint[]>
  }
  /** The rows for the events that follow `position`. `undefined` if they cannot be made yet. */
  advance(entries: LogEntry[], position: bigint): Promise<Change | undefined>
  /** Replaces all rows of these lobbies with those of `entries`, their whole history. It may be empty. */
  refold(lobbies: LobbySelection, entries: LogEntry[]): Promise<Change | undefined>
  /** Makes the rows that belong to no lobby those of the log up to `position`. */
  refoldGovernance?(position: bigint): Promise<Change>
  /** Up to `limit` lobbies whose rows reflect an event after `position`. */
  touchedAfter(position: bigint, limit: number): Promise<bigint[]>
  tournaments?: TournamentReader
}

export type FollowOptions = {
  db: Db
  lease: Lease
  reader: LogReader
  batchSize?: number
  /** The events after a position, where this process still has them in memory. */
  recent?(position: bigint): LogSlice | undefined
}

type Move = { cursor: Partial<CursorRow>; changes: (Change | undefined)[] }

const EVENTS_PER_BATCH = 2000
const LOBBIES_PER_REFOLD = 100
/** The largest has some 600 events, and 63 lobbies or more for the replay to read. */
const TOURNAMENTS_PER_REFOLD = 5
/** A hub that we did not write may count its lobbies from 0. */
const FIRST_LOBBY = 0n
const fromTheStart = { refoldFrom: FIRST_LOBBY, refoldTournamentsFrom: 0n }
/** Ends a cursor's version while its rebuild takes only the outdated lobbies. */
const UPGRADING = ' (upgrading)'

/** Asks for every lobby and tournament to be refolded. Whichever process leads the reader does it, between new events. */
export async function requestRebuild(db: Db, name: CursorName): Promise<void> {
  await db
    .updateTable('cursors')
    .set({ ...fromTheStart, version: sql`replace(version, ${UPGRADING}, '')`, revision: sql`revision + 1` })
    .where('name', '=', name)
    .execute()
  await notify(db, 'log')
}

/**
 * Returns the reader's step, which says whether it did anything. Each move of the cursor is a compare-and-set in the
 * same transaction as its rows, and a cut of the log raises the revision, so what was read before a cut is never
 * written after it.
 */
export function followLog(options: FollowOptions): () => Promise<boolean> {
  const { db, lease, reader, batchSize = EVENTS_PER_BATCH, recent } = options
  let isRebuildTurn = false

  async function refold(lobbies: LobbySelection, upTo: bigint): Promise<Change | undefined> {
    return reader.refold(lobbies, await readLobbyLogs(db, lobbies, upTo))
  }

  async function governance(upTo: bigint): Promise<Change[]> {
    return reader.refoldGovernance ? [await reader.refoldGovernance(upTo)] : []
  }

  async function rewind(to: bigint, revision: bigint): Promise<Move> {
    const lobbyIds = await reader.touchedAfter(to, LOBBIES_PER_REFOLD)
    const tournamentIds = (await reader.tournaments?.touchedAfter(to, TOURNAMENTS_PER_REFOLD)) ?? []
    const takeback = { reader: reader.name, revision, lobbyIds, tournamentIds, to }
    const changes = [{ write: (tx: Db) => recordTakeback(tx, takeback) }, await refold(lobbiesIn(lobbyIds), to)]
    if (tournamentIds.length > 0) changes.push(await reader.tournaments?.refold(lobbiesIn(tournamentIds), to))
    const mayHaveMore = lobbyIds.length === LOBBIES_PER_REFOLD || tournamentIds.length === TOURNAMENTS_PER_REFOLD
    if (mayHaveMore) return { cursor: {}, changes }
    return { cursor: { position: to, rewindTo: null }, changes: [...changes, ...(await governance(to))] }
  }

  async function upgrade(lobbies: LobbySelection, upTo: bigint): Promise<Move['changes']> {
    const outdated = (await reader.upgrade?.outdatedAmong(lobbies)) ?? []
    return outdated.length > 0 ? [await refold(lobbiesIn(outdated), upTo)] : []
  }

  async function rebuildLobbies(from: bigint, { position, version }: CursorRow): Promise<Move> {
    const end = from + BigInt(LOBBIES_PER_REFOLD)
    const later = db.selectFrom('events').select('lobbyId').where('lobbyId', '>=', end).orderBy('lobbyId').limit(1)
    // The last range has no end, so that it also clears rows of lobbies that the log never had.
    const next = (await later.executeTakeFirst())?.lobbyId ?? null
    const lobbies = lobbiesFrom(from, next)
    const changes = version === reader.version ? [await refold(lobbies, position)] : await upgrade(lobbies, position)
    if (next !== null) return { cursor: { refoldFrom: next }, changes }
    return {
      cursor: { refoldFrom: null, version: reader.version },
      changes: [...changes, ...(await governance(position))],
    }
  }

  async function rebuildTournaments(part: TournamentReader, from: bigint, cursor: CursorRow): Promise<Move> {
    const end = from + BigInt(TOURNAMENTS_PER_REFOLD)
    const later = db.selectFrom('events').select('tournamentId').where('tournamentId', '>=', end)
    const next = (await later.orderBy('tournamentId').limit(1).executeTakeFirst())?.tournamentId ?? null
    const range = lobbiesFrom(from, next)
    const outdated = cursor.version === reader.version ? undefined : await part.outdatedAmong?.(range, cursor.position)
    const changes = [await part.refold(outdated ? lobbiesIn(outdated) : range, cursor.position)]
    return { cursor: { refoldTournamentsFrom: next }, changes }
  }

  /** Tournaments go first, so that `refoldFrom` alone says whether a rebuild is under way. */
  async function rebuild(from: bigint, cursor: CursorRow): Promise<Move> {
    if (!reader.tournaments || cursor.refoldTournamentsFrom === null) return rebuildLobbies(from, cursor)
    const first = await rebuildTournaments(reader.tournaments, cursor.refoldTournamentsFrom, cursor)
    if (first.cursor.refoldTournamentsFrom !== null) return first
    const then = await rebuildLobbies(from, cursor)
    return { cursor: { ...first.cursor, ...then.cursor }, changes: [...first.changes, ...then.changes] }
  }

  async function advance({ entries, tournamentEntries }: LogSlice, after: bigint, end: bigint): Promise<Move> {
    const changes = [await reader.advance(entries, after)]
    const ids = tournamentsOf(tournamentEntries)
    if (changes[0] && reader.tournaments && ids.length > 0)
      changes.push(await reader.tournaments.advance(ids, after, end))
    return { cursor: { position: end }, changes }
  }

  function takeOver({ position, refoldFrom, version }: CursorRow): Partial<CursorRow> {
    if (position === 0n) return { version: reader.version, refoldFrom: null, refoldTournamentsFrom: null }
    const owesRebuild = refoldFrom !== null && !version?.endsWith(UPGRADING)
    const isUpgrade = version !== null && !owesRebuild && reader.upgrade?.isPossibleFrom(version)
    return { version: isUpgrade ? reader.version + UPGRADING : reader.version, ...fromTheStart }
  }

  async function nextMove(cursor: CursorRow): Promise<Move | undefined> {
    const { position, rewindTo, refoldFrom, version } = cursor
    if (version?.replace(UPGRADING, '') !== reader.version) return { cursor: takeOver(cursor), changes: [] }
    if (rewindTo !== null) return rewind(rewindTo, cursor.revision + 1n)
    // A rebuild takes turns with new events, so that deadlines are kept meanwhile.
    isRebuildTurn = !isRebuildTurn
    if (refoldFrom !== null && isRebuildTurn) return rebuild(refoldFrom, cursor)
    const slice = recent?.(position) ?? (await readLogAfter(db, position, batchSize))
    if (slice.end !== undefined) return advance(slice, position, slice.end)
    return refoldFrom === null ? undefined : rebuild(refoldFrom, cursor)
  }

  return async () => {
    const row = db.selectFrom('cursors').selectAll().where('name', '=', reader.name)
    const cursor = await row.executeTakeFirstOrThrow()
    const move = await nextMove(cursor)
    if (!move || move.changes.includes(undefined)) return false

    const isCommitted = await fenced(db, lease, async (tx) => {
      const { numUpdatedRows } = await tx
        .updateTable('cursors')
        .set({ ...move.cursor, revision: cursor.revision + 1n })
        .where('name', '=', reader.name)
        .where('revision', '=', cursor.revision)
        .executeTakeFirst()
      if (numUpdatedRows === 0n) return false
      for (const change of move.changes) await change?.write(tx)
      await notify(tx, reader.name)
      return true
    })
    if (isCommitted) for (const change of move.changes) change?.committed?.()
    return true
  }
}
