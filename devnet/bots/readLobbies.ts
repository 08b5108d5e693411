import { type Address, decodeFunctionResult, encodeFunctionData, type Hex } from 'viem'
import { isExecutionFailure } from '../../chain/rpcErrors.js'
import { pvpHubAbi as abi, isLive, lobbyPhases } from '../../engine/index.js'
import type { BotChain } from './createBot.js'
import type { TableLobby } from './decideCall.js'

/** Several rounds of every table. */
const LOOK_BACK = 30n

/** A lobby at the latest block; `undefined` if the hub does not know it, as after the chain was rolled back. */
export async function readLobby({ rpc, hub }: BotChain, id: bigint): Promise<TableLobby | undefined> {
  const call = { to: hub, data: encodeFunctionData({ abi, functionName: 'getLobby', args: [id] }) }
  try {
    const data = await rpc.request<Hex>('eth_call', [call, 'latest'])
    const { opener, phase, step, config, gameState } = decodeFunctionResult({ abi, functionName: 'getLobby', data })
    return { id, opener: opener.toLowerCase() as Address, phase: lobbyPhases[phase] ?? 'NONE', step, config, gameState }
  } catch (error) {
    if (isExecutionFailure(error)) return undefined
    throw error
  }
}

/** The id of the lobby that `opener` opened last, if that is recent and still live. */
export async function findLiveLobby(chain: BotChain, opener: Address): Promise<bigint | undefined> {
  const call = { to: chain.hub, data: encodeFunctionData({ abi, functionName: 'lobbyCount' }) }
  const count = BigInt(await chain.rpc.request<Hex>('eth_call', [call, 'latest']))
  for (let id = count; id > 0n && id > count - LOOK_BACK; id--) {
    const lobby = await readLobby(chain, id)
    if (lobby?.opener === opener) return isLive(lobby.phase) ? id : undefined
  }
  return undefined
}
