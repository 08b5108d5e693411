import { getBlock } from '../../chain/blocks.js'
import type { Rpc } from '../../chain/createRpc.js'
import { RpcError } from '../../chain/rpcErrors.js'
import type { Db } from '../../db/connect.js'
import { fenced, type Lease } from '../../db/leases.js'
import { notify } from '../../db/notifications.js'

export type FinalityOptions = { db: Db; lease: Lease; rpc: Rpc; finalityBlocks: bigint | undefined }

/** For a chain that has no `finalized` tag. */
export const FALLBACK_FINALITY_BLOCKS = 64n
const REFUSALS_BEFORE_FALLBACK = 3

/** Returns the step that records the newest final block. Finality only labels results: nothing waits for it. */
export function trackFinality({ db, lease, rpc, finalityBlocks }: FinalityOptions): () => Promise<boolean> {
  let lastHead: string | null = null
  let hasTag = false
  let refusals = 0

  async function finalized(head: bigint): Promise<bigint | undefined> {
    if (finalityBlocks !== undefined) return head - finalityBlocks
    try {
      const { number } = await getBlock(rpc, 'finalized', { isFinal: (error) => error instanceof RpcError })
      hasTag = true
      return number
    } catch (error) {
      if (!(error instanceof RpcError) || hasTag) throw error
      // On a rollup the fallback is far ahead of the truth, so a passing error must not lead to it.
      return ++refusals < REFUSALS_BEFORE_FALLBACK ? undefined : head - FALLBACK_FINALITY_BLOCKS
    }
  }

  return async () => {
    const { headBlock, headHash } = await db
      .selectFrom('chain')
      .select(['headBlock', 'headHash'])
      .executeTakeFirstOrThrow()
    if (headBlock === null || headHash === lastHead) return false
    const block = await finalized(headBlock)
    if (block === undefined) return false
    await fenced(db, lease, async (tx) => {
      await tx
        .updateTable('chain')
        .set({ finalizedBlock: block < 0n ? null : block })
        .execute()
      await notify(tx, 'change')
    })
    lastHead = headHash
    return false
  }
}
