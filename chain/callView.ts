import { type Address, type Hex, isHex, numberToHex, zeroAddress } from 'viem'
import type { Rpc } from './createRpc.js'
import { isExecutionFailure, RpcError } from './rpcErrors.js'

/** The gas for a call to a contract that we do not trust. It also bounds what the call can return, to about 1.5 MB. */
export const VIEW_GAS = 5_000_000

/** Naming a block by its hash makes a node that lags, or is on another fork, fail rather than mislead. */
export type BlockAt = Hex | 'latest'

/**
 * Calls a view. Returns `undefined` if the call itself fails, and throws if the provider does.
 */
export async function callView(
  rpc: Rpc,
  call: { to: Address; data: Hex; from?: Address | undefined },
  at: BlockAt,
): Promise<Hex | undefined> {
  try {
    const result = await rpc.request('eth_call', [
      { ...call, gas: numberToHex(VIEW_GAS) },
      at === 'latest' ? at : { blockHash: at },
    ])
    if (!isHex(result)) throw new Error('The provider answered a call with something other than hex')
    return result.toLowerCase() as Hex
  } catch (error) {
    if (isExecutionFailure(error)) return undefined
    throw error
  }
}

/** `callView`, with its block chosen. */
export type View = (to: Address, data: Hex, from?: Address) => Promise<Hex | undefined>

const aboutTheBlock = /block|header|state|trie|prun|sync|not found/i

/** Nodes word a failure in the EVM in many ways. One that refuses this call, and serves another, has said the same. */
export function viewAt(rpc: Rpc, at: BlockAt): View {
  const mayBeTheCall = (error: unknown): boolean => error instanceof RpcError && !aboutTheBlock.test(error.detail)
  return (to, data, from) =>
    callView(rpc, { to, data, from }, at).catch(async (error) => {
      if (!mayBeTheCall(error)) throw error
      await callView(rpc, { to: zeroAddress, data: '0x' }, at)
      return callView(rpc, { to, data, from }, at).catch((again) => {
        if (mayBeTheCall(again) && again.detail === error.detail) return undefined
        throw again
      })
    })
}
