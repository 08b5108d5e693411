import type { Address } from 'viem'
import type { DutyKind } from '../duty.js'
import type { KeeperPolicy } from './keeperPolicy.js'
import { amountFor } from './policyOf.js'

export type Stakes = {
  token: Address
  /** The pot for a move, and the sum for a payment. */
  amount: bigint
  /** The chain time at which a grace period ends, while one is running. */
  graceUntil?: bigint | undefined
  /** It is for a tournament that the policy serves, where no pot is too small. */
  isOfTournament?: boolean
}

const payments: readonly DutyKind[] = ['claim', 'payout', 'refund', 'payPlayer']
/** Players can make every other call themselves. Without these a free match could not be played at all. */
const randomness: readonly DutyKind[] = ['deliver', 'rearm']
const timeouts: readonly DutyKind[] = ['forfeit', 'skip', 'advance', 'cancel', 'recordResult', 'callOff']

function isBelowMinPot({ minPot }: KeeperPolicy, { token, amount, isOfTournament }: Stakes): boolean {
  return !isOfTournament && amount < amountFor(minPot, token, 0n)
}

/** Whether a lobby's moves draw on the small share of the day's budget. An empty pot's always do. */
export function isSmallPot(policy: KeeperPolicy, stakes: Stakes): boolean {
  return isBelowMinPot(policy, stakes) || (stakes.amount === 0n && !stakes.isOfTournament)
}

/** Why the policy leaves a whole tournament, if it does. */
export function whySmallPool(
  { minPool }: KeeperPolicy,
  { token, pool }: { token: Address; pool: bigint },
): string | undefined {
  const least = amountFor(minPool, token, 0n)
  return pool < least ? `Its pool of ${pool} is below the policy's minPool of ${least}` : undefined
}

/** Why the policy does not let the keeper make this call, if it does not. */
export function whyLeft(kind: DutyKind, policy: KeeperPolicy, stakes: Stakes): string | undefined {
  const { token, amount, graceUntil } = stakes
  if (!policy.duties.includes(kind)) return `The policy's duties do not include ${kind}`
  if (payments.includes(kind)) {
    const least = amountFor(policy.minClaim, token)
    return amount < least ? `Its sum of ${amount} is below the policy's minClaim of ${least}` : undefined
  }
  if (isBelowMinPot(policy, stakes) && !randomness.includes(kind))
    return `Its pot of ${amount} is below the policy's minPot of ${amountFor(policy.minPot, token)}`
  if (graceUntil !== undefined && timeouts.includes(kind))
    return `Blocks have only just come again, and its players have until ${graceUntil} to move`
  return undefined
}
