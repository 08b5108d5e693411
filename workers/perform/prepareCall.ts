import { type Address, decodeFunctionResult, encodeFunctionData, type Hex } from 'viem'
import { getBlock } from '../../chain/blocks.js'
import { type BlsKey, randomnessMessage } from '../../chain/blsKey.js'
import { callView } from '../../chain/callView.js'
import type { Rpc } from '../../chain/createRpc.js'
import type { HubAccess } from '../../chain/hubAccess.js'
import type { Call } from '../../chain/transact.js'
import { blsRandomnessAbi, encodeLivenessAction } from '../../engine/index.js'
import type { WarnOnce } from '../createWarnOnce.js'
import type { Action } from '../duty.js'

export type CallMaker = {
  rpc: Rpc
  chainId: number
  hub: Address
  access: HubAccess
  randomnessKey: BlsKey
  warnOnce: WarnOnce
}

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
  const { calls } = maker.access
  const toHub = (data: Hex | undefined): Call | string =>
    data ? { to: maker.hub, data } : `The hub's adapter has no call for a ${action.kind}`

  switch (action.kind) {
    case 'forfeit':
      return toHub(calls.act?.(lobbyId, encodeLivenessAction('FORFEIT', action.player)))
    case 'skip':
      return toHub(calls.act?.(lobbyId, encodeLivenessAction('SKIP', action.subject)))
    case 'advance':
      return toHub(calls.act?.(lobbyId, encodeLivenessAction('ADVANCE', action.subject)))
    case 'start':
    case 'cancel':
    case 'payout':
      return toHub(calls[action.kind]?.(lobbyId))
    case 'claim':
      return toHub(calls.claim?.(lobbyId, action.claimId))
    case 'refund':
      return toHub(calls.refund?.(lobbyId, action.player))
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
