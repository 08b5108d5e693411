import { type BlockRef, getBlock, type Head } from '../../chain/blocks.js'
import type { Rpc } from '../../chain/createRpc.js'
import type { Heads } from '../../chain/watchHeads.js'
import type { Stretch } from './catchUp.js'
import type { Tails } from './storedLog.js'

/** Our log may hold what the chain does not. `findFork` decides how much, if any. */
export class Forked extends Error {
  override name = 'Forked'
  constructor(readonly head: Head) {
    super(`The chain at block ${head.number} does not contain the last block that was indexed`)
  }
}

/** What lies between our log, which ends at `cursor` with these tails, and the head. */
export type Ahead = Tails & { cursor: BlockRef | undefined; fromBlock: bigint; head: Head }

export type Fetched = Stretch & Tails & { progress: readonly [done: number, total: number] }

/** A hub's history on the chain. Each stretch that it reads is stored before it is asked for the next. */
export type HubLog = {
  firstBlock(head: Head): Promise<bigint>
  /** Throws if our log, which the chain at `head` contains, must be cut all the same. */
  review?(tails: Tails, head: Head, signal: AbortSignal): Promise<void>
  read(ahead: Ahead, signal: AbortSignal): AsyncIterable<Fetched>
}

export type Follower = {
  rpc: Rpc
  heads: Heads
  hubLog: HubLog
  /** How long the chain must stay shorter than our log before that counts as a reorg, and not as a lagging node. */
  patienceMs: number
  /** The provider has this head, and nothing is wrong with it so far. */
  onHead(head: Head, state: 'current' | 'behind'): Promise<void>
  signal: AbortSignal
}

/** A node that has stopped looks like a quiet chain, so after this long with one head the next endpoint is asked. */
const STUCK_PATIENCES = 4

/** Follows the chain from `cursor` for ever, yielding what to store. It throws on a fork and on a provider's fault. */
export async function* followChain(
  follower: Follower,
  start: Tails & { cursor: BlockRef | undefined },
): AsyncIterable<Fetched & { head: Head }> {
  const { rpc, heads, hubLog, patienceMs, onHead, signal } = follower
  let { cursor, tail, tournaments } = start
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
      await hubLog.review?.({ tail, tournaments }, head, signal)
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

    await hubLog.review?.({ tail, tournaments }, head, signal)
    const fromBlock = cursor ? cursor.number + 1n : await hubLog.firstBlock(head)
    if (fromBlock < head.number) await onHead(head, 'behind')
    for await (const stretch of hubLog.read({ cursor, tail, tournaments, fromBlock, head }, signal)) {
      yield { ...stretch, head }
      cursor = stretch.through
      tail = stretch.tail
      tournaments = stretch.tournaments
    }
  }
}
