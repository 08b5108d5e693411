import type { Address } from 'viem'
import { isLocalChain } from '../../chain/isLocalChain.js'
import { SetupError } from '../../engine/setupError.js'
import type { AgentPolicy } from '../agent/agent.js'
import { agentDefaults } from '../agent/agentPolicy.js'

/** In the token's smallest unit. */
export type BondLimits = {
  /** The largest bond of one table. */
  maxBond: bigint
  /** The largest sum of the bonds that are posted or set aside. */
  maxOpenBonds: bigint
  /** The least `dealerPay`. */
  minPay: bigint
}

export type DealerPolicy = AgentPolicy & {
  /** The tokens that it serves. With no list, a local chain's are served without limit, and another's not at all. */
  tokens: Readonly<Record<Address, BondLimits>> | undefined
  /** The shortest `dealerSeconds` that it accepts. */
  minDealerSeconds: number
  /** The longest `turnSeconds`, by which players could hold up a bond. */
  maxTurnSeconds: number
  /** What a block and a proof are taken to need, for the least `minDealerSeconds`. */
  blockSeconds: number
  proofSeconds: number
}

/** To see that a step is due, and to have it mined with one raise of its fees. */
const BLOCKS_TO_SEND = 5
const USUAL_DEALER_SECONDS = 60
export const MAX_CLOCK_SECONDS = 65_535

/** An operator's policy, over the defaults for this chain. Throws if it accepts a clock that it could not keep. */
export function dealerPolicy(given: Partial<DealerPolicy>, chainId: number): DealerPolicy {
  const policy = {
    ...agentDefaults(chainId),
    ...(isLocalChain(chainId)
      ? { tokens: undefined, maxTurnSeconds: MAX_CLOCK_SECONDS, blockSeconds: 1, proofSeconds: 5 }
      : { tokens: {}, maxTurnSeconds: 600, blockSeconds: 12, proofSeconds: 10 }),
    ...given,
  }
  const { confirmations, blockSeconds, maxTables, proofSeconds } = policy
  // Every table may want its proof at the same moment, and one worker makes one at a time.
  const needed = Math.ceil((confirmations + BLOCKS_TO_SEND) * blockSeconds + maxTables * proofSeconds)
  const { minDealerSeconds = Math.max(needed, USUAL_DEALER_SECONDS) } = given
  if (minDealerSeconds >= needed) return { ...policy, minDealerSeconds }
  throw new SetupError(
    `dealer.minDealerSeconds is ${minDealerSeconds}, but the dealer may need ${needed} s: ${confirmations} confirmations and ${BLOCKS_TO_SEND} more blocks of ${blockSeconds} s, and ${maxTables} proofs of ${proofSeconds} s. Raise it, lower maxTables, or correct blockSeconds and proofSeconds.`,
  )
}
