import { LRUCache } from 'lru-cache'
import type { Address } from 'viem'
import type { HubIdentity } from '../db/bindDatabase.js'
import { bulkInsert, runStatements } from '../db/bulkInsert.js'
import type { Db } from '../db/connect.js'
import type { Change, LogReader } from '../db/followLog.js'
import { lobbiesIn } from '../db/lobbySelection.js'
import { lobbiesBegunEarlier, readLobbyLogs } from '../db/readLog.js'
import type { DivergenceRow, ReplayRow } from '../db/tables.js'
import {
  bindRules,
  engineBuild,
  findEngine,
  foldMatch,
  type GameEngine,
  isLive,
  isLobbyEntry,
  type LogEntry,
  type Match,
  type Rules,
  replayEvent,
} from '../engine/index.js'

export type ReplayOptions = HubIdentity & {
  db: Db
  engines: readonly GameEngine[]
  /** Told of what has been stored for new events, and not of what a refold finds again. */
  onStored?(news: {
    matches: readonly Match[]
    verdicts: readonly ReplayRow[]
    divergences: readonly DivergenceRow[]
  }): void
}

/** Raise it with any change to what is checked: each database then replays its history by itself. */
const CHECKS_VERSION = 1
/** Lobbies and their contributions kept in memory, in all. One that is not is read from the log again. */
const CACHED_RECORDS = 100_000

const upsertReplays = bulkInsert<ReplayRow>(
  'replays',
  { lobbyId: 'int8', position: 'int8', status: 'text', engineBuild: 'text' },
  ['lobbyId'],
)

const insertDivergences = bulkInsert<DivergenceRow>('replay_divergences', {
  position: 'int8',
  lobbyId: 'int8',
  seq: 'int8',
  blockNumber: 'int8',
  step: 'int4',
  kind: 'text',
  event: 'text',
  engineBuild: 'text',
  engineValue: 'jsonb',
  chainValue: 'jsonb',
  diff: 'jsonb',
  transactionHash: 'text',
})

/** The replay, as a reader of the log. Use one for a single term of its lease, as it remembers what it has stored. */
export function createReplay({ db, chainId, hub, engines, onStored }: ReplayOptions): LogReader {
  // A match leaves the cache to be worked on, and returns only when that work is committed.
  const cache = new LRUCache<bigint, Match>({
    maxSize: CACHED_RECORDS,
    // The largest lobbies are the dearest to read again, so none is too large to keep.
    sizeCalculation: ({ header }) => Math.min(1 + header.contributionCount, CACHED_RECORDS / 4),
  })

  async function readRules(): Promise<Map<Address, Rules | undefined>> {
    const games = await db.selectFrom('games').selectAll().execute()
    return new Map(
      games.map((game) => {
        const engine = findEngine(engines, game)
        return [game.address, engine && bindRules(engine)]
      }),
    )
  }

  async function takeMatches(lobbyIds: readonly bigint[], position: bigint): Promise<Map<bigint, Match>> {
    const matches = new Map<bigint, Match>()
    for (const id of lobbyIds) {
      const match = cache.get(id)
      if (match) matches.set(id, match)
      cache.delete(id)
    }
    const missing = lobbyIds.filter((id) => !matches.has(id))
    if (missing.length === 0) return matches

    for (const entry of (await readLobbyLogs(db, lobbiesIn(missing), position)).filter(isLobbyEntry)) {
      matches.set(entry.event.lobbyId, foldMatch(matches.get(entry.event.lobbyId), entry))
    }
    const verdicts = db.selectFrom('replays').select(['lobbyId', 'status']).where(lobbiesIn(missing)('lobbyId'))
    for (const { lobbyId, status } of await verdicts.execute()) {
      const match = matches.get(lobbyId)
      if (match) match.hasDiverged = status === 'DIVERGED'
    }
    return matches
  }

  /** `undefined` while a game has not been asked for its rules: its lobbies are pending, and not without an engine. */
  async function replay(entries: LogEntry[], after: bigint | 'nothing'): Promise<Change | undefined> {
    const rules = await readRules()
    if (entries.some(({ event }) => event.name === 'LobbyOpened' && !rules.has(event.game))) return undefined
    const byId = after === 'nothing' ? new Map<bigint, Match>() : await takeMatches(lobbiesBegunEarlier(entries), after)
    const stage = { chainId, hub, rulesOf: (game: Address) => rules.get(game) }

    const divergences = entries.filter(isLobbyEntry).flatMap((entry) => {
      const { match, divergences } = replayEvent(stage, byId.get(entry.event.lobbyId), entry)
      byId.set(entry.event.lobbyId, match)
      return divergences
    })
    const matches = [...byId.values()]
    const verdicts = matches.map(({ header, hasDiverged }): ReplayRow => {
      const build = rules.get(header.game)?.build ?? null
      const status = hasDiverged ? 'DIVERGED' : build ? 'VERIFIED' : 'NO_ENGINE'
      return { lobbyId: header.id, position: header.position, status, engineBuild: build }
    })
    const statements = [upsertReplays(verdicts), insertDivergences(divergences)]
    return {
      write: (tx) => runStatements(tx, statements),
      committed() {
        for (const match of matches)
          if (isLive(match.header.phase) || match.header.held > 0n) cache.set(match.header.id, match)
        if (after !== 'nothing') onStored?.({ matches, verdicts, divergences })
      },
    }
  }

  return {
    name: 'replay',
    version: [CHECKS_VERSION, ...engines.map(engineBuild).sort()].join(' '),
    advance: replay,

    async refold(lobbies, entries) {
      cache.clear()
      const change = await replay(entries, 'nothing')
      if (!change) return undefined
      return {
        ...change,
        async write(tx) {
          for (const table of ['replays', 'replayDivergences'] as const) {
            await tx.deleteFrom(table).where(lobbies('lobbyId')).execute()
          }
          await change.write(tx)
        },
      }
    },

    async touchedAfter(position, limit) {
      const rows = await db
        .selectFrom('replays')
        .select('lobbyId')
        .where('position', '>', position)
        .limit(limit)
        .execute()
      return rows.map(({ lobbyId }) => lobbyId)
    },
  }
}
