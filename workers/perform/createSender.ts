import pLimit from 'p-limit'
import type { Address, Hex, LocalAccount } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import { broadcast, type Call, nextNonce, sign } from '../../chain/transact.js'

export type Sender = {
  address: Address
  /** Resolves once a node has taken the transaction. */
  send(call: Call, gas: bigint): Promise<Hex>
}

/** For this long after a broadcast, a node may still count the nonces without it. */
const SETTLING_MS = 3000

/** One key's transactions, numbered one at a time. A nonce is used up only by a broadcast, so a failure leaves no gap. */
export function createSender(rpc: Rpc, chainId: number, account: LocalAccount): Sender {
  const oneAtATime = pLimit(1)
  let last = { nonce: -1, at: 0 }

  return {
    address: account.address,
    send: (call, gas) =>
      oneAtATime(async () => {
        const counted = await nextNonce(rpc, account.address)
        const nonce = Date.now() - last.at < SETTLING_MS ? Math.max(counted, last.nonce + 1) : counted
        const signed = await sign(rpc, account, { ...call, chainId, nonce, gas })
        await broadcast(rpc, signed)
        last = { nonce, at: Date.now() }
        return signed.hash
      }),
  }
}
