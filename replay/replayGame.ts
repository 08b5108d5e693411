import { sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from '../db/connect.js'
import { lobbiesIn } from '../db/lobbySelection.js'
import { readLobbyLogs } from '../db/readLog.js'
import { type Divergence, isLobbyEntry, type Stage } from '../engine/index.js'
import { gameOfOpening } from './gameOfOpening.js'
import { replayBatch } from './replayBatch.js'

export type GameReplay = {
  db: Db
  stage: Stage
  game: Address
  signal: AbortSignal
  onProgress?(done: number, total: number): void
  /** The events to hold at once. A lobby with more is read whole, by itself. */
  batchSize?: number
}

export type GameReport = {
  matches: number
  steps: number
  divergedMatches: number
  divergenceCount: number
  /** The first divergence of each match, for the first `MAX_LISTED` that have one. */
  divergences: Divergence[]
  /** The block through which the log was whole. */
  throughBlock: bigint | null
}

export const MAX_LISTED = 20
const EVENTS_PER_BATCH = 5000

type Lobby = { lobbyId: bigint; position: bigint; events: number }

/** Batches of the game's lobbies, in the order of their opening. They come from the log, as `lobbies` may lag. */
async function* batchesOf(
  { db, game, batchSize = EVENTS_PER_BATCH }: GameReplay,
  upTo: bigint,
): AsyncGenerator<Lobby[]> {
  const window = BigInt(batchSize * 10)
  for (let from = 0n; from < upTo; from += window) {
    const { rows } = await sql<Lobby>`
      select lobby_id, position, (select count(*)::int from events its where its.lobby_id = events.lobby_id) as events
      from events
      where position > ${from} and position <= least(${from + window}::bigint, ${upTo}::bigint)
        and name = 'LobbyOpened' and ${gameOfOpening} = ${game}
      order by position`.execute(db)
    let [start, events] = [0, 0]
    for (const [index, lobby] of rows.entries()) {
      events += lobby.events
      if (events + (rows[index + 1]?.events ?? Number.POSITIVE_INFINITY) <= batchSize) continue
      yield rows.slice(start, index + 1)
      start = index + 1
      events = 0
    }
  }
}

/** Replays every match that a game has had, and only reads. */
export async function replayGame(options: GameReplay): Promise<GameReport> {
  const { db, stage, game, signal, onProgress } = options
  const log = await db.selectFrom('chain').select(['logLength', 'ingestedBlock']).executeTakeFirstOrThrow()
  const counts = { matches: 0, steps: 0, divergedMatches: 0, divergenceCount: 0 }
  const listed: Divergence[] = []

  for await (const lobbies of batchesOf(options, log.logLength)) {
    signal.throwIfAborted()
    const entries = await readLobbyLogs(db, lobbiesIn(lobbies.map(({ lobbyId }) => lobbyId)), log.logLength)
    const { matches, divergences } = replayBatch(stage, entries.filter(isLobbyEntry))
    for (const { header, hasDiverged } of matches.values()) {
      // A reorg between the two reads may have given the id to another game's lobby.
      if (header.game !== game) continue
      counts.matches += 1
      counts.steps += header.step
      if (!hasDiverged) continue
      const its = divergences.filter(({ lobbyId }) => lobbyId === header.id)
      counts.divergedMatches += 1
      counts.divergenceCount += its.length
      if (listed.length < MAX_LISTED) listed.push(...its.slice(0, 1))
    }
    onProgress?.(Number(lobbies.at(-1)?.position), Number(log.logLength))
  }
  return { ...counts, divergences: listed, throughBlock: log.ingestedBlock }
}
