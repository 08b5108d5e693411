import { type Address, zeroAddress } from 'viem'
import { addressOf } from '../../../chain/addresses.js'
import { isLocalChain } from '../../../chain/isLocalChain.js'
import { SetupError } from '../../../engine/setupError.js'
import type { AdminFlags } from './adminFlags.js'
import type { Hub } from './findHub.js'
import { hubCall, type Plan, refuseHubItself } from './plan.js'

/** With no address, it takes an offer back. */
export async function offerOwnership(hub: Hub, { address }: { address?: Address }): Promise<Plan> {
  const { owner, pendingOwner } = hub.governance
  if (!address) {
    const call = hubCall(hub, `take back the offer to ${pendingOwner}`, 'transferOwnership', [zeroAddress])
    return { outcome: 'the hub is offered to nobody', calls: pendingOwner ? [call] : [] }
  }
  if (address === owner) return { outcome: `${owner} owns the hub`, calls: [] }
  refuseHubItself(hub, address)
  if (hub.context.settings.KEEPER_PRIVATE_KEY?.map(addressOf).includes(address) && !isLocalChain(hub.chainId)) {
    throw new SetupError(`${address} is a keeper's key, which lives on a server and must own nothing.`)
  }
  const call = hubCall(hub, `offer the hub to ${address}`, 'transferOwnership', [address])
  const outcome = `the hub is offered to ${address}, who takes it with \`potkeeper admin accept-ownership\``
  return { outcome, calls: address === pendingOwner ? [] : [call] }
}

export async function acceptOwnership(hub: Hub, { calldata }: AdminFlags): Promise<Plan> {
  const { owner, pendingOwner } = hub.governance
  if (!pendingOwner) {
    if (calldata || (hub.key && addressOf(hub.key) === owner)) {
      return { outcome: `${owner} owns the hub, and offers it to nobody`, calls: [] }
    }
    throw new SetupError(`The hub is offered to nobody. Its owner, ${owner}, must offer it first.`)
  }
  const sender = { address: pendingOwner, title: 'the account that the hub is offered to' }
  const call = { ...hubCall(hub, 'accept the hub', 'acceptOwnership', []), sender }
  return { outcome: `${pendingOwner} owns the hub`, calls: [call] }
}
