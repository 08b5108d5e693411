import type { Address, Hex } from 'viem'
import { lowerCase } from '../../../chain/addresses.js'
import type { Rpc } from '../../../chain/createRpc.js'
import { blsRandomnessAbi, vrfRandomnessAbi } from '../../../engine/index.js'
import { askView } from './askView.js'

export type VrfTerms = {
  coordinator: Address
  keyHash: Hex
  subscriptionId: bigint
  confirmations: number
  callbackGas: number
  paysNative: boolean
}

/** `hub` is the one that it answers, if it says. */
export type Provider = { address: Address; hub: Address | null } & (
  | { kind: 'BLS'; publicKey: readonly bigint[] }
  | ({ kind: 'VRF' } & VrfTerms)
  | { kind: 'OTHER' }
)

export async function readProvider(rpc: Rpc, address: Address): Promise<Provider> {
  const vrf = { address, abi: vrfRandomnessAbi }
  const [hub, publicKey, coordinator, terms] = await Promise.all([
    askView(rpc, vrf, 'HUB'),
    askView(rpc, { address, abi: blsRandomnessAbi }, 'publicKey'),
    askView(rpc, vrf, 'coordinator'),
    askView(rpc, vrf, 'terms'),
  ])
  const common = { address, hub: hub ? lowerCase(hub) : null }
  if (publicKey) return { ...common, kind: 'BLS', publicKey }
  if (!coordinator || !terms) return { ...common, kind: 'OTHER' }
  const [keyHash, subscriptionId, confirmations, callbackGas, paysNative] = terms
  const named = { keyHash, subscriptionId, confirmations, callbackGas, paysNative }
  return { ...common, kind: 'VRF', coordinator: lowerCase(coordinator), ...named }
}
