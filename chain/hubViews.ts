import {
  type Abi,
  type Address,
  type ContractFunctionArgs,
  type ContractFunctionName,
  type ContractFunctionReturnType,
  decodeFunctionResult,
  encodeFunctionData,
  type Hex,
} from 'viem'
import { type LogTail, pvpHubAbi } from '../engine/index.js'
import { type BlockAt, callView } from './callView.js'
import type { Rpc, Send } from './createRpc.js'
import { isExecutionFailure } from './rpcErrors.js'

type HubAbi = typeof pvpHubAbi
type ViewName = ContractFunctionName<HubAbi, 'view'>

/** One of the hub's views. */
export async function readHub<Name extends ViewName>(
  rpc: Rpc,
  { hub, at }: { hub: Address; at: BlockAt },
  functionName: Name,
  ...args: Extract<ContractFunctionArgs<HubAbi, 'view', Name>, readonly unknown[]>
): Promise<ContractFunctionReturnType<HubAbi, 'view', Name>> {
  const call: { abi: Abi; functionName: string; args: readonly unknown[] } = { abi: pvpHubAbi, functionName, args }
  const data = await callView(rpc, { to: hub, data: encodeFunctionData(call) }, at)
  if (!data || data === '0x') throw new Error(`The hub ${hub} does not answer ${functionName} at ${at}`)
  return decodeFunctionResult({ ...call, data }) as ContractFunctionReturnType<HubAbi, 'view', Name>
}

export async function readLogTail(rpc: Rpc, hub: Address, blockHash: Hex): Promise<LogTail> {
  const [count, digest] = await readHub(rpc, { hub, at: blockHash }, 'logTail')
  return { count, digest }
}

/** What one endpoint has at an address: a hub, no code, or another contract. */
export async function probeHub(send: Send, hub: Address): Promise<'hub' | 'empty' | 'other'> {
  const answer = (functionName: 'logTail' | 'lobbyCount'): Promise<unknown> =>
    send('eth_call', [{ to: hub, data: encodeFunctionData({ abi: pvpHubAbi, functionName }) }, 'latest'])
  try {
    // The randomness provider has a log too, and no lobbies.
    const [tail, count] = await Promise.all([answer('logTail'), answer('lobbyCount')])
    if (String(tail).length === 2 + 2 * 64 && String(count).length === 2 + 64) return 'hub'
  } catch (error) {
    if (!isExecutionFailure(error)) throw error
  }
  return (await send('eth_getCode', [hub, 'latest'])) === '0x' ? 'empty' : 'other'
}

/** Refuses an endpoint that serves another chain, or lacks the hub. */
export function vetFor({
  chainId,
  hub,
}: {
  chainId: number
  hub: Address
}): (send: Send) => Promise<string | undefined> {
  return async (send) => {
    const [served, code] = await Promise.all([send('eth_chainId', []), send('eth_getCode', [hub, 'latest'])])
    if (Number(served) !== chainId) return `serves chain ${Number(served)}, not ${chainId}`
    return code === '0x' ? `has no code at the hub's address ${hub}` : undefined
  }
}
