import pLimit from 'p-limit'
import type { Address, Hex, LocalAccount } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import { RpcError } from '../../chain/rpcErrors.js'
import { broadcast, type Call, nextNonce, sign } from '../../chain/transact.js'
import { describeError } from '../../engine/printable.js'

export type Sender = {
  address: Address
  /** Resolves once a node has taken the transaction. */
  send(call: Call, gas: bigint): Promise<Hex>
}

/** No node answered a broadcast, so one may have taken the transaction all the same. */
export class BroadcastUnanswered extends Error {
  override name = 'BroadcastUnanswered'
  constructor(
    readonly hash: Hex,
    cause: unknown,
  ) {
    super(`Transaction ${hash} may not have reached a node: ${describeError(cause)}`, { cause })
  }
}

/** For this long after a broadcast, a node may still count the nonces without it. */
const SETTLING_MS = 3000

/** One key's transactions, numbered one at a time. A nonce is used up only by a broadcast, so a failure leaves no gap. */
export function createSender(rpc: Rpc, chainId: number, account: LocalAccount, signal: AbortSignal): Sender {
  const oneAtATime = pLimit(1)
  let last = { nonce: -1, at: 0 }

  return {
    address: account.address,
    send: (call, gas) =>
      oneAtATime(async () => {
        const counted = await nextNonce(rpc, account.address)
        const nonce = Date.now() - last.at < SETTLING_MS ? Math.max(counted, last.nonce + 1) : counted
        const signed = await sign(rpc, account, { ...call, chainId, nonce, gas })
        // The role may have passed to another process while this waited for its turn.
        signal.throwIfAborted()
        await broadcast(rpc, signed).catch((error) => {
          throw error instanceof RpcError ? error : new BroadcastUnanswered(signed.hash, error)
        })
        last = { nonce, at: Date.now() }
        return signed.hash
      }),
  }
}
