import type { Address } from 'viem'
import type { Head } from '../../chain/blocks.js'
import type { Rpc } from '../../chain/createRpc.js'
import { readHub, readLogTail } from '../../chain/hubViews.js'
import { emptyTail, type LogTail } from '../../engine/index.js'
import { SetupError } from '../../engine/setupError.js'
import { catchUp, type Stretch } from './catchUp.js'
import { AT, type ChainLog, digestOf, uint64At } from './chainLog.js'
import { checkRecentHashes } from './checkRecentHashes.js'
import type { TournamentFinder } from './findTournaments.js'
import type { Ahead, HubLog } from './followChain.js'
import { mergeLogs, refill, type Side } from './mergeLogs.js'
import { readAhead } from './readAhead.js'
import type { LogPages } from './rpcLogs.js'
import { type Listed, lengthOf, type Tails, type Tournaments } from './storedLog.js'
import { BrokenLog } from './verifyLogs.js'

export type ProvedLogOptions = {
  rpc: Rpc
  chainId: number
  hub: Address
  pagesOf(contract: Address): LogPages
  finder: TournamentFinder
  startBlock: bigint | undefined
}

/** The log must be cut to go on with the tournaments that were `found`, or without those whose listing is gone. */
export class Relisted extends Error {
  override name = 'Relisted'
  constructor(
    readonly found: Listed | undefined,
    /** Where to cut: the block of their first event, if they have one, or of a listing that is to be forgotten. */
    readonly firstBlock?: bigint | undefined,
  ) {
    super(
      found
        ? `The hub has tournaments at ${found.address}`
        : 'The listing of the hub’s tournaments is gone, or ignored',
    )
  }
}

/** Verified while the database is storing the ones before. They are then stored together. */
const STRETCHES_AHEAD = 2

async function* together(stretches: AsyncIterable<Stretch>): AsyncGenerator<Stretch> {
  for await (const ready of readAhead(stretches, STRETCHES_AHEAD)) {
    yield ready.reduce((earlier, later) => ({ ...later, logs: earlier.logs.concat(later.logs) }))
  }
}

async function* ofTournaments(stretches: AsyncIterable<Stretch>): AsyncGenerator<Stretch> {
  try {
    for await (const stretch of stretches) {
      for (const log of stretch.logs) {
        log.hubEventCount = log.bytes.length > AT.hubEventCount ? uint64At(log.bytes, AT.hubEventCount) : 0n
      }
      yield stretch
    }
  } catch (error) {
    throw error instanceof BrokenLog ? new BrokenLog(`of its tournaments, ${error.message}`) : error
  }
}

/** The logs of our own hub and of its tournaments, each of which proves itself whole. */
export function provedLog({ rpc, chainId, hub, pagesOf, finder, startBlock }: ProvedLogOptions): HubLog {
  /** The tournaments' log up to its first stretch, and its tail at the head. */
  async function openTournaments(
    { address, tail: known }: Tournaments,
    { fromBlock, head }: Pick<Ahead, 'fromBlock' | 'head'>,
    signal: AbortSignal,
  ): Promise<Side & { to: LogTail }> {
    const to = await readLogTail(rpc, address, head.hash)
    const tail = known ?? emptyTail(chainId, address)
    const at = { hub: address, at: head.hash }
    const start = known || to.count === 0n ? fromBlock : await readHub(rpc, at, 'startBlock')
    const pages = pagesOf(address)({ fromBlock: start, toBlock: head.number }, to.count - tail.count, signal)
    const stretches = ofTournaments(catchUp({ from: tail, to, head, pages }))
    return { stretches, tail, to, ...(await refill({ stretches })) }
  }

  /** Events that are older than their listing are stored before it, and a reorg may take it away meanwhile. */
  function checkListing({ listing }: Listed, logs: readonly ChainLog[]): void {
    const log = logs.find(({ seq, hubEventCount }) => seq === listing.seq && hubEventCount === undefined)
    if (log && digestOf(log) !== listing.digest) throw new Relisted(undefined)
  }

  async function* readBoth(ahead: Ahead, signal: AbortSignal): AsyncIterable<Stretch & Tails & { total: bigint }> {
    const { head } = ahead
    let { tail, fromBlock, tournaments } = ahead
    const awaited = tournaments && tournaments.listing.seq >= tail.count ? tournaments : undefined
    // Following costs one round trip for both tails, and one for both logs.
    let opening = tournaments && !awaited ? openTournaments(tournaments, ahead, signal) : undefined
    opening?.catch(() => {})
    const to = await readLogTail(rpc, hub, head.hash)
    if (awaited && (to.count <= awaited.listing.seq || !(await finder.exists(awaited, head)))) {
      throw new Relisted(undefined)
    }
    const pages = pagesOf(hub)({ fromBlock, toBlock: head.number }, to.count - tail.count, signal)
    const stretches = together(catchUp({ from: tail, to, head, pages }))

    for await (const stretch of stretches) {
      if (!tournaments) {
        const found = await finder.among(stretch.logs, head)
        tournaments = found && { ...found, tail: undefined }
      }
      if (!tournaments) {
        yield { ...stretch, total: to.count }
        tail = stretch.tail
        fromBlock = stretch.through.number + 1n
        continue
      }
      opening ??= openTournaments(tournaments, { fromBlock, head }, signal)
      const side = await opening
      const firstBlock = side.waiting[0]?.blockNumber
      if (firstBlock !== undefined && firstBlock < fromBlock) {
        if (!tournaments.tail) throw new Relisted(tournaments, firstBlock)
        throw new BrokenLog(`of its tournaments, event ${side.tail.count} is in a block that was whole without it`)
      }

      const ofHub = { stretches, tail, waiting: stretch.logs, through: stretch.through }
      for await (const { tournamentsTail, ...merged } of mergeLogs(ofHub, side, head)) {
        if (awaited) checkListing(awaited, merged.logs)
        // Where its first event lies rests on the provider's word, until that event is stored and can be disproved.
        const isKnown = tournaments.tail || tournamentsTail.count > 0n || side.to.count === 0n
        const tail = isKnown ? tournamentsTail : undefined
        yield { ...merged, tournaments: { ...tournaments, tail }, total: to.count + side.to.count }
      }
    }
  }

  /** Whatever is still being fetched when the work ends is dropped. */
  function untilDone(signal: AbortSignal): { signal: AbortSignal; done(): void } {
    const unwanted = new AbortController()
    const stop = (): void => unwanted.abort()
    signal.throwIfAborted()
    signal.addEventListener('abort', stop)
    return {
      signal: unwanted.signal,
      done() {
        signal.removeEventListener('abort', stop)
        stop()
      },
    }
  }

  return {
    async firstBlock(head: Head) {
      const deployedAt = await readHub(rpc, { hub, at: head.hash }, 'startBlock')
      if (startBlock === undefined || startBlock <= deployedAt) return deployedAt
      throw new SetupError(
        `START_BLOCK ${startBlock} is after the hub's first event, in block ${deployedAt}. A log can only be verified ` +
          'from its start: leave START_BLOCK out.',
      )
    },
    async review({ tournaments }, head, signal) {
      const ignored = tournaments && (await finder.whereIgnored(tournaments))
      if (ignored) throw new Relisted(undefined, ignored.block)
      const found = await finder.missed(tournaments, head)
      if (!found) return
      const work = untilDone(signal)
      const opening = openTournaments({ ...found, tail: undefined }, { fromBlock: head.number, head }, work.signal)
      const { waiting } = await opening.finally(work.done)
      throw new Relisted(found, waiting[0]?.blockNumber)
    },
    async *read(ahead, signal) {
      const work = untilDone(signal)
      try {
        for await (const { total, ...stretch } of readBoth(ahead, work.signal)) {
          // A first sync reads history, where a header for each block would be most of its calls.
          if (ahead.cursor) await checkRecentHashes(rpc, ahead.head, stretch.logs)
          yield { ...stretch, progress: [Number(lengthOf(stretch)), Number(total)] }
        }
      } finally {
        work.done()
      }
    },
  }
}
