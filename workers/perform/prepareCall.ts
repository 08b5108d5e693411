import { type Address, decodeFunctionResult, encodeFunctionData, type Hex } from 'viem'
import { getBlock } from '../../chain/blocks.js'
import { type BlsKey, randomnessMessage } from '../../chain/blsKey.js'
import { callView } from '../../chain/callView.js'
import type { Rpc } from '../../chain/createRpc.js'
import type { Call } from '../../chain/transact.js'
import { blsRandomnessAbi, encodeLivenessAction, pvpHubAbi } from '../../engine/index.js'
import type { WarnOnce } from '../createWarnOnce.js'
import type { Action } from '../duty.js'

export type CallMaker = { rpc: Rpc; chainId: number; hub: Address; randomnessKey: BlsKey; warnOnce: WarnOnce }

export const NO_RANDOMNESS_KEY = "This keeper does not hold the key of the lobby's randomness provider"

/** Whether a provider verifies signatures of this key, with a warning if not. One of another kind has no such view. */
export async function checkProvider({ rpc, randomnessKey, warnOnce }: CallMaker, provider: Address): Promise<boolean> {
  const data = encodeFunctionData({ abi: blsRandomnessAbi, functionName: 'publicKey' })
  const ours = randomnessKey.publicKey.map((word) => word.toString(16).padStart(64, '0')).join('')
  if ((await callView(rpc, { to: provider, data }, 'latest')) === `0x${ours}`) return true
  warnOnce(
    `This keeper does not hold the key of the randomness provider ${provider.toLowerCase()}. Unless someone else ` +
      'delivers, it will cancel the matches that wait for randomness. If the provider is yours, set RANDOMNESS_KEY.',
  )
  return false
}

/** The message is built here, and not taken from the provider, so that the key signs nothing but a request. */
async function signRequest(maker: CallMaker, provider: Address, requestId: bigint): Promise<Call | string> {
  const { rpc, chainId, randomnessKey } = maker
  const read = { abi: blsRandomnessAbi, functionName: 'requests', args: [requestId] } as const
  const [isOurs, data] = await Promise.all([
    checkProvider(maker, provider),
    callView(rpc, { to: provider, data: encodeFunctionData(read) }, 'latest'),
  ])
  if (!isOurs || !data) return NO_RANDOMNESS_KEY
  const [blockNumber] = decodeFunctionResult({ ...read, data })
  if (blockNumber === 0n) return `Request ${requestId} is not open`
  const { hash: blockHash } = await getBlock(rpc, blockNumber)
  const signature = randomnessKey.sign(randomnessMessage({ chainId, provider, requestId, blockHash }))
  const args = [requestId, signature] as const
  return { to: provider, data: encodeFunctionData({ abi: blsRandomnessAbi, functionName: 'deliver', args }) }
}

/** An action as a call, or why this keeper cannot make it. */
export async function prepareCall(maker: CallMaker, lobbyId: bigint, action: Action): Promise<Call | string> {
  const abi = pvpHubAbi
  const toHub = (data: Hex): Call => ({ to: maker.hub, data })
  const act = (data: Hex): Call =>
    toHub(encodeFunctionData({ abi, functionName: 'submitLobbyAction', args: [lobbyId, data] }))

  switch (action.kind) {
    case 'forfeit':
      return act(encodeLivenessAction('FORFEIT', action.player))
    case 'skip':
      return act(encodeLivenessAction('SKIP', action.subject))
    case 'advance':
      return act(encodeLivenessAction('ADVANCE', action.subject))
    case 'start':
      return toHub(encodeFunctionData({ abi, functionName: 'startLobby', args: [lobbyId, '0x'] }))
    case 'cancel':
      return toHub(encodeFunctionData({ abi, functionName: 'cancelLobby', args: [lobbyId, '0x'] }))
    case 'claim':
      return toHub(encodeFunctionData({ abi, functionName: 'claimWinnings', args: [lobbyId, action.claimId, '0x'] }))
    case 'payout':
      return toHub(encodeFunctionData({ abi, functionName: 'claimPayout', args: [lobbyId] }))
    case 'refund':
      return toHub(encodeFunctionData({ abi, functionName: 'claimRefund', args: [lobbyId, action.player] }))
    case 'deliver':
      return signRequest(maker, action.provider, BigInt(action.requestId))
    case 'rearm': {
      // Arming a request that nobody here can answer would only put off its cancel.
      if (!(await checkProvider(maker, action.provider))) return NO_RANDOMNESS_KEY
      const args = [BigInt(action.requestId)] as const
      return { to: action.provider, data: encodeFunctionData({ abi: blsRandomnessAbi, functionName: 'rearm', args }) }
    }
  }
}
