import type { Address, Hex } from 'viem'
import { type BlockRef, getBlock, type Head } from '../../chain/blocks.js'
import type { Rpc } from '../../chain/createRpc.js'
import { readLogTail } from '../../chain/hubViews.js'
import type { Db } from '../../db/connect.js'
import { decodeStamp, type LogTail } from '../../engine/index.js'
import { digestOf, parseLogs } from './chainLog.js'

/** The last block of our log that is still on the chain, with the position and tail at its end. */
export type ForkPoint = { position: bigint; block: BlockRef; tail: LogTail }

export type ForkSearch = {
  db: Db
  rpc: Rpc
  hub: Address
  head: Head
  /** Also doubt the contents of blocks whose hash is right: a provider may have made up a log and its digest. */
  checkDigests: boolean
}

async function endOfBlockAt(db: Db, position: bigint): Promise<ForkPoint> {
  const block = db.selectFrom('events').select('blockNumber').where('position', '=', position)
  const later = await db
    .selectFrom('events')
    .select('position')
    .where('position', '>', position)
    .where('blockNumber', '>', block)
    .orderBy('position')
    .limit(1)
    .executeTakeFirst()
  const last = await db
    .selectFrom('events')
    .select(['position', 'blockNumber', 'blockHash', 'data'])
    .$if(later !== undefined, (query) => query.where('position', '<', later?.position ?? 0n))
    .orderBy('position', 'desc')
    .limit(1)
    .executeTakeFirstOrThrow()
  const { seq, digest } = decodeStamp(last.data)
  return {
    position: last.position,
    block: { number: last.blockNumber, hash: last.blockHash },
    tail: { count: seq + 1n, digest },
  }
}

/** The digest at our tail, by the hub's view or, if that state is pruned, by the log. `undefined`: no evidence. */
async function digestOnChain({ rpc, hub }: ForkSearch, { block, tail }: ForkPoint): Promise<Hex | undefined> {
  const view = await readLogTail(rpc, hub, block.hash).catch(() => undefined)
  if (view) return view.digest
  const logs = parseLogs(await rpc.request('eth_getLogs', [{ address: hub, blockHash: block.hash }]), hub)
  const twin = logs.find((log) => log.seq === tail.count - 1n)
  return twin && digestOf(twin)
}

async function isOnChain(search: ForkSearch, point: ForkPoint): Promise<boolean> {
  const { block, tail } = point
  if (block.number > search.head.number) return false
  if ((await getBlock(search.rpc, block.number)).hash !== block.hash) return false
  return !search.checkDigests || ((await digestOnChain(search, point)) ?? tail.digest) === tail.digest
}

/**
 * Searches our events, newest first in doubling steps and then by halves, so that a reorg of any depth costs a few
 * headers and needs no archive node. `undefined` if none of them is on the chain.
 */
export async function findFork(search: ForkSearch, logLength: bigint): Promise<ForkPoint | undefined> {
  let kept: ForkPoint | undefined
  let firstLost = logLength + 1n
  for (let stride = 1n; (kept?.position ?? 0n) + 1n < firstLost; stride *= 2n) {
    const back = firstLost > stride ? firstLost - stride : 1n
    const position = kept ? (kept.position + firstLost) / 2n : back
    const point = await endOfBlockAt(search.db, position)
    if (await isOnChain(search, point)) kept = point
    else firstLost = position
  }
  return kept
}
