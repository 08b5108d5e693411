import type { Address } from 'viem'
import { type BlockRef, getBlock, type Head } from '../../chain/blocks.js'
import type { Rpc } from '../../chain/createRpc.js'
import { readHub, readLogTail } from '../../chain/hubViews.js'
import type { Heads } from '../../chain/watchHeads.js'
import type { LogTail } from '../../engine/index.js'
import { SetupError } from '../../engine/setupError.js'
import { catchUp, type Stretch } from './catchUp.js'
import { checkRecentHashes } from './checkRecentHashes.js'
import { readAhead } from './readAhead.js'
import type { LogPages } from './rpcLogs.js'

/** Our log may hold what the chain does not. `findFork` decides how much, if any. */
export class Forked extends Error {
  override name = 'Forked'
  constructor(readonly head: Head) {
    super(`The chain at block ${head.number} does not contain the last block that was indexed`)
  }
}

export type Follower = {
  rpc: Rpc
  heads: Heads
  pages: LogPages
  hub: Address
  startBlock: bigint | undefined
  /** How long the chain must stay shorter than our log before that counts as a reorg, and not as a lagging node. */
  patienceMs: number
  /** The provider has this head, and nothing is wrong with it so far. */
  onHead(head: Head, state: 'current' | 'behind'): Promise<void>
  signal: AbortSignal
}

/** A node that has stopped looks like a quiet chain, so after this long with one head the next endpoint is asked. */
const STUCK_PATIENCES = 4
/** Verified while the database is storing the ones before. They are then stored together. */
const STRETCHES_AHEAD = 2

async function firstBlock({ rpc, hub, startBlock }: Follower, head: Head): Promise<bigint> {
  const deployedAt = await readHub(rpc, { hub, at: head.hash }, 'startBlock')
  if (startBlock !== undefined && startBlock > deployedAt) {
    throw new SetupError(
      `START_BLOCK ${startBlock} is after the hub's first event, in block ${deployedAt}. A log can only be verified ` +
        'from its start: leave START_BLOCK out.',
    )
  }
  return deployedAt
}

/** Follows the chain from `cursor` for ever, yielding what to store. It throws on a fork and on a provider's fault. */
export async function* followChain(
  follower: Follower,
  start: { cursor: BlockRef | undefined; tail: LogTail },
): AsyncIterable<Stretch & { head: Head; target: LogTail }> {
  const { rpc, heads, pages, hub, patienceMs, onHead, signal } = follower
  let { cursor, tail } = start
  let shorterSince: number | undefined
  let movedAt = Date.now()

  async function checkShorter(head: Head): Promise<void> {
    shorterSince ??= Date.now()
    rpc.distrust()
    if (Date.now() - shorterSince < patienceMs) return
    // A node that is syncing from scratch would otherwise cost us the whole log.
    if (await rpc.request('eth_syncing').catch(() => false)) throw new Error('The provider is still syncing')
    throw new Forked(head)
  }

  for (;;) {
    const head = await heads.next(signal)
    if (cursor && head.number < cursor.number) {
      await checkShorter(head)
      continue
    }
    shorterSince = undefined
    if (head.hash === cursor?.hash) {
      await onHead(head, 'current')
      if (rpc.endpointCount > 1 && Date.now() - movedAt > STUCK_PATIENCES * patienceMs) {
        rpc.distrust()
        movedAt = Date.now()
      }
      continue
    }
    movedAt = Date.now()
    if (cursor && head.parentHash !== cursor.hash) {
      const isReplaced = head.number <= cursor.number + 1n || (await getBlock(rpc, cursor.number)).hash !== cursor.hash
      if (isReplaced) throw new Forked(head)
    }

    const to = await readLogTail(rpc, hub, head.hash)
    const fromBlock = cursor ? cursor.number + 1n : await firstBlock(follower, head)
    if (fromBlock < head.number) await onHead(head, 'behind')
    const isFollowing = cursor !== undefined
    const range = { fromBlock, toBlock: head.number }
    const stretches = catchUp({ from: tail, to, head, pages: pages(range, to.count - tail.count, signal) })
    for await (const ready of readAhead(stretches, STRETCHES_AHEAD)) {
      const stretch = ready.reduce((earlier, later) => ({ ...later, logs: earlier.logs.concat(later.logs) }))
      // A first sync reads history, where a header for each block would be most of its calls.
      if (isFollowing) await checkRecentHashes(rpc, head, stretch.logs)
      yield { ...stretch, head, target: to }
      cursor = stretch.through
      tail = stretch.tail
    }
  }
}
