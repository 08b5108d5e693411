import type { Address } from 'viem'
import { lowerCase, orNull } from '../../../chain/addresses.js'
import type { Rpc } from '../../../chain/createRpc.js'
import { readHub } from '../../../chain/hubViews.js'

export type Governance = {
  owner: Address
  pendingOwner: Address | null
  provider: Address | null
  feeBps: number
  /** In basis points of the fee. */
  shares: { developer: number; reserve: number; operator: number; team: number }
  recipients: { reserve: Address; operator: Address; team: Address }
}

type AddressView = 'owner' | 'pendingOwner' | 'randomnessProvider' | 'reserve' | 'defaultOperator' | 'team'

export async function readGovernance(rpc: Rpc, hub: Address): Promise<Governance> {
  const now = { hub, at: 'latest' } as const
  const read = (name: AddressView): Promise<Address> => readHub(rpc, now, name).then(lowerCase)
  const [owner, pendingOwner, provider, reserve, operator, team, feeBps, split] = await Promise.all([
    read('owner'),
    read('pendingOwner').then(orNull),
    read('randomnessProvider').then(orNull),
    read('reserve'),
    read('defaultOperator'),
    read('team'),
    readHub(rpc, now, 'feeBps'),
    readHub(rpc, now, 'feeSplit'),
  ])
  const rest = split.reduce((left, share) => left - share, 10_000)
  const shares = { developer: split[0], reserve: split[1], operator: split[2], team: rest }
  return { owner, pendingOwner, provider, feeBps, shares, recipients: { reserve, operator, team } }
}
