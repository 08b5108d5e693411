import { getBlock } from '../../chain/blocks.js'
import type { Rpc } from '../../chain/createRpc.js'
import { RpcError } from '../../chain/rpcErrors.js'
import type { Db } from '../../db/connect.js'
import { fenced, type Lease } from '../../db/leases.js'

export type FinalityOptions = { db: Db; lease: Lease; rpc: Rpc; finalityBlocks: bigint | undefined }

/** For a chain that has no `finalized` tag. */
export const FALLBACK_FINALITY_BLOCKS = 64n

/** Returns the step that records the newest final block. Finality only labels results: nothing waits for it. */
export function trackFinality({ db, lease, rpc, finalityBlocks }: FinalityOptions): () => Promise<boolean> {
  let lastHead: string | null = null

  async function finalized(head: bigint): Promise<bigint> {
    if (finalityBlocks !== undefined) return head - finalityBlocks
    try {
      return (await getBlock(rpc, 'finalized', { isFinal: (error) => error instanceof RpcError })).number
    } catch (error) {
      if (error instanceof RpcError) return head - FALLBACK_FINALITY_BLOCKS
      throw error
    }
  }

  return async () => {
    const { headBlock, headHash } = await db
      .selectFrom('chain')
      .select(['headBlock', 'headHash'])
      .executeTakeFirstOrThrow()
    if (headBlock === null || headHash === lastHead) return false
    const block = await finalized(headBlock)
    await fenced(db, lease, (tx) =>
      tx
        .updateTable('chain')
        .set({ finalizedBlock: block < 0n ? null : block })
        .execute(),
    )
    lastHead = headHash
    return false
  }
}
