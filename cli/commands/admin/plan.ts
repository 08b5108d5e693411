import { type Address, type ContractFunctionArgs, type ContractFunctionName, encodeFunctionData, type Hex } from 'viem'
import { pvpHubAbi } from '../../../engine/index.js'
import { SetupError } from '../../../engine/setupError.js'
import type { Hub } from './findHub.js'

/** The only account that may make a call, and what makes it so, such as "the hub's owner". */
export type Sender = { address: Address; title: string }

/** `action` completes "to …". With no `sender`, anyone may call. */
export type PlannedCall = { action: string; sender: Sender | undefined; to: Address; data: Hex }

export type Plan = {
  /** What is so once the calls are mined, or already is if there are none. */
  outcome: string
  calls: PlannedCall[]
  /** The contract that was deployed for it, now or earlier. */
  address?: Address
  /** For a plan whose one call creates a tournament. */
  readTournamentId?(hash: Hex): Promise<bigint | undefined>
}

type Write = ContractFunctionName<typeof pvpHubAbi, 'nonpayable'>

export const ownerOf = ({ governance }: Hub): Sender => ({ address: governance.owner, title: "the hub's owner" })

/** A call of the hub by its owner. */
export function hubCall<Name extends Write>(
  hub: Hub,
  action: string,
  functionName: Name,
  args: ContractFunctionArgs<typeof pvpHubAbi, 'nonpayable', Name>,
): PlannedCall {
  const data = encodeFunctionData(Object({ abi: pvpHubAbi, functionName, args }))
  return { action, sender: ownerOf(hub), to: hub.hub, data }
}

/** The hub can call nothing, so what it is given stays there. */
export function refuseHubItself({ hub }: Hub, ...addresses: (Address | undefined)[]): void {
  if (addresses.includes(hub)) throw new SetupError(`${hub} is the hub itself, and what it is given is lost for good.`)
}
