import type { Address } from 'viem'
import type { Db } from '../../db/connect.js'
import { createMatchCache } from '../../db/createMatchCache.js'
import { lobbiesIn } from '../../db/lobbySelection.js'
import { readGovernanceLog, readLobbyLogs } from '../../db/readLog.js'
import { completeEvent } from '../../engine/adapter/completeEvent.js'
import { normaliseEvent } from '../../engine/adapter/normaliseEvent.js'
import {
  type AdaptedEvent,
  foldMatch,
  gapsOf,
  type HubAdapter,
  isLobbyEntry,
  type LobbyEvent,
  type LogEntry,
  type LogTail,
  type Match,
  nextDigest,
} from '../../engine/index.js'
import { encodeHubEvent } from '../../engine/log/encodeHubEvent.js'
import { describeError } from '../../engine/printable.js'
import { type ChainLog, parseLogs } from '../ingest/chainLog.js'
import type { ForeignLog } from './foreignLog.js'
import type { BlockBatch } from './readBlocks.js'

/** Turns the blocks that follow `tail` into logs of our own form. Its last answer must have been stored. */
export type Translate = (blocks: BlockBatch['blocks'], tail: LogTail) => Promise<{ logs: ChainLog[]; tail: LogTail }>

/** `requestedAt` is the last step that asked for randomness. */
type Followed = Match & { requestedAt: number | undefined }

type Found = { event: AdaptedEvent; log: ForeignLog; timestamp: bigint }

function follow(match: Followed | undefined, entry: LogEntry<LobbyEvent>): Followed {
  const { event } = entry
  return {
    ...foldMatch(match, entry),
    requestedAt: event.name === 'RandomnessRequested' ? event.step : match?.requestedAt,
  }
}

/** The game or token that an event lists, as a key. */
function listedBy(event: { name: string }): string | undefined {
  const { name, game, token, allowed } = Object(event)
  return allowed ? `${name} ${game ?? token}` : undefined
}

/**
 * Stores an adapted hub's history as if our own hub had logged it, with a count and a digest of our own making. They
 * prove nothing, but name each state, so that no reader of the log needs to know of adapters.
 */
export function createTranslator(db: Db, hub: Address, adapter: HubAdapter): Translate {
  const gaps = gapsOf(adapter)
  const cache = createMatchCache<Followed>()
  let listed: Set<string | undefined> | undefined

  /** No log is ever passed over: ingest waits at one that cannot be adapted, until the adapter is mended. */
  function blaming<T>({ logIndex, transactionHash }: ForeignLog, work: () => T): T {
    try {
      return work()
    } catch (cause) {
      const where = `log ${logIndex} of transaction ${transactionHash}`
      throw new Error(`The adapter ${adapter.name} fails at ${where}: ${describeError(cause)}`, { cause })
    }
  }

  function adapt({ header: { timestamp }, logs }: BlockBatch['blocks'][number]): Found[] {
    const byTransaction = new Map<number, ForeignLog[]>(logs.map(({ transactionIndex }) => [transactionIndex, []]))
    for (const log of logs) byTransaction.get(log.transactionIndex)?.push(log)
    return logs.flatMap((log) => {
      const transaction = byTransaction.get(log.transactionIndex) ?? []
      const events = blaming(log, () => adapter.toEvents(log, transaction).map(normaliseEvent))
      return events.map((event) => ({ event, log, timestamp }))
    })
  }

  /** A hub need not log its listings: a game or token in use is taken to be listed. */
  function withListings(found: Found, known: Set<string | undefined>): Found[] {
    const { event } = found
    known.add(listedBy(event))
    if (event.name !== 'LobbyOpened') return [found]
    const needed: AdaptedEvent[] = [
      { name: 'GameSet', game: event.game, allowed: true },
      { name: 'TokenSet', token: event.token, allowed: true },
    ]
    const missing = needed.filter((listing) => !known.has(listedBy(listing)))
    for (const listing of missing) known.add(listedBy(listing))
    return [...missing.map((listing) => ({ ...found, event: listing })), found]
  }

  async function loadMatches(found: readonly Found[], position: bigint): Promise<Map<bigint, Followed | undefined>> {
    const ids = new Set(found.flatMap(({ event }) => ('lobbyId' in event ? [event.lobbyId] : [])))
    const matches = new Map([...ids].map((id) => [id, cache.get(id)]))
    const missing = [...ids].filter((id) => !matches.get(id))
    const entries = missing.length > 0 ? await readLobbyLogs(db, lobbiesIn(missing), position) : []
    for (const entry of entries.filter(isLobbyEntry)) {
      matches.set(entry.event.lobbyId, follow(matches.get(entry.event.lobbyId), entry))
    }
    return matches
  }

  return async (blocks, from) => {
    const known = listed ?? new Set((await readGovernanceLog(db, from.count)).map(({ event }) => listedBy(event)))
    listed = known
    const found = blocks.flatMap(adapt).flatMap((one) => withListings(one, known))
    const matches = await loadMatches(found, from.count)

    let tail = from
    const logs = found.flatMap(({ event: given, log, timestamp }) =>
      blaming(log, () => {
        const { blockNumber, blockHash, transactionHash } = log
        const match = 'lobbyId' in given ? matches.get(given.lobbyId) : undefined
        // A step has one request in our tables, however often the hub retries it.
        if (given.name === 'RandomnessRequested' && match && match.requestedAt === match.header.step) return []
        const unsealed = completeEvent(given, {
          match,
          gaps,
          stamp: { seq: tail.count, digest: tail.digest, timestamp },
        })
        const event = { ...unsealed, digest: nextDigest(tail.digest, { ...encodeHubEvent(unsealed), blockNumber }) }
        tail = { count: tail.count + 1n, digest: event.digest }
        const entry = { position: tail.count, blockNumber, transactionHash, event }
        if (isLobbyEntry(entry)) matches.set(entry.event.lobbyId, follow(match, entry))
        return [{ ...encodeHubEvent(event), address: hub, blockNumber, blockHash, transactionHash }]
      }),
    )
    for (const [id, match] of matches) cache.set(id, match)
    return { logs: parseLogs(logs, hub), tail }
  }
}
