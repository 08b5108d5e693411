import { type Address, parseAbi } from 'viem'
import { lowerCase } from '../../../chain/addresses.js'
import type { Rpc } from '../../../chain/createRpc.js'
import { SetupError } from '../../../engine/setupError.js'
import { askView } from './askView.js'
import type { Hub } from './findHub.js'
import type { VrfTerms } from './readProvider.js'

/** What `admin` uses of a Chainlink VRF v2.5 coordinator. `s_config` returns more than is read here. */
export const coordinatorAbi = parseAbi([
  'function addConsumer(uint256 subscriptionId, address consumer)',
  'function getSubscription(uint256 id) view returns (uint96 link, uint96 native, uint64 requests, address owner, address[] consumers)',
  'function s_config() view returns (uint16 minConfirmations, uint32 maxCallbackGas)',
  'function s_provingKeys(bytes32 keyHash) view returns (bool exists, uint64 maxGasPrice)',
])

/** `balance` is in the coin that the provider pays with. */
export type Subscription = { owner: Address; balance: bigint; consumers: Address[] }

export async function readSubscription(rpc: Rpc, terms: VrfTerms): Promise<Subscription | undefined> {
  const coordinator = { address: terms.coordinator, abi: coordinatorAbi }
  const answer = await askView(rpc, coordinator, 'getSubscription', terms.subscriptionId)
  if (!answer) return undefined
  const [link, native, , owner, consumers] = answer
  return { owner: lowerCase(owner), balance: terms.paysNative ? native : link, consumers: consumers.map(lowerCase) }
}

/** Refuses terms on which no request would be answered. A coordinator takes an unknown key hash without a word. */
export async function checkSubscription({ rpc, chainId }: Hub, terms: VrfTerms): Promise<Subscription> {
  const coordinator = { address: terms.coordinator, abi: coordinatorAbi }
  const refusal = (reason: string): SetupError => new SetupError(`The coordinator ${terms.coordinator} ${reason}.`)
  if ((await rpc.request('eth_getCode', [terms.coordinator, 'latest'])) === '0x') {
    throw refusal(`has no code on chain ${chainId}`)
  }
  const subscription = await readSubscription(rpc, terms)
  if (!subscription) throw refusal(`has no subscription ${terms.subscriptionId}, or is not one of VRF v2.5`)

  // Chainlink's mock has no gas lanes, and zero for its limits.
  const [hasLane = true] = (await askView(rpc, coordinator, 's_provingKeys', terms.keyHash)) ?? []
  const [least = 0, most = 0] = (await askView(rpc, coordinator, 's_config')) ?? []
  if (!hasLane) throw refusal('has no gas lane with that key hash')
  if (terms.confirmations < least) throw refusal(`needs at least ${least} confirmations`)
  if (most > 0 && terms.callbackGas > most) throw refusal(`gives a callback at most ${most} gas`)
  return subscription
}
