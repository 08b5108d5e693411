import type { Address } from 'viem'
import { isLocalChain } from '../../chain/isLocalChain.js'
import type { AgentPolicy } from '../agent/agent.js'
import { agentDefaults } from '../agent/agentPolicy.js'

export type SeatLimits = {
  /** The largest stake of one seat, in the token's smallest unit. */
  maxStake: bigint
  /** The smallest that is worth its gas. */
  minStake?: bigint | undefined
  /** The most tables at once in this token. */
  maxTables: number
}

export type HousePolicy = AgentPolicy & {
  /** The tokens that it plays for. With no list, a local chain's are played without limit, and another's not at all. */
  tokens: Readonly<Record<Address, SeatLimits>> | undefined
  /** The dealers that it trusts. With no list: any on a local chain, and elsewhere none. */
  dealers: readonly Address[] | undefined
  /** The shortest `turnSeconds`, within which its move must be mined. */
  minTurnSeconds: number
  /** The longest `turnSeconds` and `dealerSeconds`, by which others can hold up its stake and its place. */
  maxClockSeconds: number
  /** The most of the stakes, in basis points, that the hub's fee and the dealer may take from the prize. */
  maxRakeBps: number
  /** It sits only in invite-only lobbies that name it. */
  invitedOnly: boolean
}

/** An operator's policy, over the defaults for this chain. */
export const housePolicy = (given: Partial<HousePolicy>, chainId: number): HousePolicy => ({
  ...agentDefaults(chainId),
  ...(isLocalChain(chainId)
    ? { tokens: undefined, dealers: undefined, minTurnSeconds: 5, maxClockSeconds: 65_535, maxRakeBps: 10_000 }
    : { tokens: {}, dealers: [], minTurnSeconds: 60, maxClockSeconds: 600, maxRakeBps: 1000 }),
  invitedOnly: false,
  ...given,
})
