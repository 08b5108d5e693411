import type { Address } from 'viem'
import { getBlock, type Head } from '../../chain/blocks.js'
import type { Rpc } from '../../chain/createRpc.js'
import { readLogTail } from '../../chain/hubViews.js'
import type { Db } from '../../db/connect.js'
import { tailAt } from '../../db/tailAt.js'
import { digestOf, parseLogs } from './chainLog.js'
import { type LogPoint, pointAfter } from './storedLog.js'

export type ForkSearch = {
  db: Db
  rpc: Rpc
  hub: Address
  tournaments: Address | undefined
  head: Head
  /** Also doubt the contents of blocks whose hash is right: a provider may have made up a log and its digest. */
  checkDigests: boolean
}

/** Whether our tail of one contract is false, by its view or, if that state is pruned, by the log of its last event. */
async function isDisproved(search: ForkSearch, contract: 'hub' | 'tournaments', point: LogPoint): Promise<boolean> {
  const { db, rpc, [contract]: address } = search
  if (!address) return false
  const ours = await tailAt(db, contract, point.position)
  const view = await readLogTail(rpc, address, point.block.hash).catch(() => undefined)
  if (view) return ours ? view.digest !== ours.tail.digest : view.count > 0n
  if (!ours) return false
  const logs = parseLogs(await rpc.request('eth_getLogs', [{ address, blockHash: ours.blockHash }]), address)
  const twin = logs.find((log) => log.seq === ours.tail.count - 1n)
  return twin !== undefined && digestOf(twin) !== ours.tail.digest
}

async function isOnChain(search: ForkSearch, point: LogPoint): Promise<boolean> {
  const { block } = point
  if (block.number > search.head.number) return false
  if ((await getBlock(search.rpc, block.number)).hash !== block.hash) return false
  if (!search.checkDigests) return true
  return !(await isDisproved(search, 'hub', point)) && !(await isDisproved(search, 'tournaments', point))
}

/**
 * The last block of our log that is still on the chain. It searches our events, newest first in doubling steps and then
 * by halves, so that a reorg of any depth costs a few headers and needs no archive node. `undefined` if none of them is.
 */
export async function findFork(search: ForkSearch, logLength: bigint): Promise<LogPoint | undefined> {
  let kept: LogPoint | undefined
  let firstLost = logLength + 1n
  for (let stride = 1n; (kept?.position ?? 0n) + 1n < firstLost; stride *= 2n) {
    const back = firstLost > stride ? firstLost - stride : 1n
    const position = kept ? (kept.position + firstLost) / 2n : back
    const point = await pointAfter(search.db, position)
    if (point && (await isOnChain(search, point))) kept = point
    else firstLost = position
  }
  return kept
}
