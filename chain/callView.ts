import { type Address, type Hex, isHex, numberToHex } from 'viem'
import type { Rpc } from './createRpc.js'
import { isExecutionFailure } from './rpcErrors.js'

/** The gas for a call to a contract that we do not trust. It also bounds what the call can return, to about 1.5 MB. */
export const VIEW_GAS = 5_000_000

/**
 * Calls a view at the block with this hash, so that a node that lags or is on another fork fails rather than misleads.
 * Returns `undefined` if the call itself fails, and throws if the provider does.
 */
export async function callView(rpc: Rpc, call: { to: Address; data: Hex }, blockHash: Hex): Promise<Hex | undefined> {
  try {
    const result = await rpc.request('eth_call', [{ ...call, gas: numberToHex(VIEW_GAS) }, { blockHash }])
    if (!isHex(result)) throw new Error('The provider answered a call with something other than hex')
    return result.toLowerCase() as Hex
  } catch (error) {
    if (isExecutionFailure(error)) return undefined
    throw error
  }
}
