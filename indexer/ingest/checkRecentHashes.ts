import pLimit from 'p-limit'
import { getBlock, type Head } from '../../chain/blocks.js'
import type { Rpc } from '../../chain/createRpc.js'
import type { ChainLog } from './chainLog.js'
import { BrokenLog } from './verifyLogs.js'

export const RECENT_BLOCKS = 128n

/**
 * Two forks can hold the same event at the same height and time, and so with the same digest. Near the head, where a
 * provider may still mix them, each block's hash is checked against its header. The head gives two for nothing.
 */
export async function checkRecentHashes(rpc: Rpc, head: Head, logs: readonly ChainLog[]): Promise<void> {
  const recent = logs.filter(
    ({ blockNumber }) => blockNumber < head.number && head.number - blockNumber <= RECENT_BLOCKS,
  )
  const oneForEachBlock = new Map(recent.map((log) => [log.blockNumber, log]))
  await pLimit(8).map(oneForEachBlock.values(), async ({ seq, blockNumber, blockHash }) => {
    const hash = blockNumber === head.number - 1n ? head.parentHash : (await getBlock(rpc, blockNumber)).hash
    if (hash !== blockHash) throw new BrokenLog(`event ${seq} is from another fork`)
  })
}
