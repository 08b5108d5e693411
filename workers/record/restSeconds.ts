import type { DutyStatus, Lane } from '../../db/keeperTables.js'

/** A done duty is due again only after a reorg. Until then, this is the indexer's time to see its transaction. */
const AFTER_DONE = 5
/** One that is due again and again has no effect, and costs gas each time. */
const MAX_AFTER_DONE = 86_400
/** A fault may be over at any moment, and another try is free. So may a wait for lower fees, or for a provider. */
const MAX_AFTER_FAULT = 30
/** A refusal is the chain's word, and slow to change. A revert is that too, and has cost gas. */
const MAX_AFTER_REFUSAL = 600
/** A payment is refused for as long as a token blacklists its player, and nothing is lost by paying it late. */
const MAX_FOR_PAYMENT = 6 * 3600
/** What has waited this long is in no hurry: randomness that nobody will pay for, or a crowd's refunds with no budget. */
const HOUR_OF_TRIES = 3600 / MAX_AFTER_FAULT

/** A refusal is routine at first: a player was quicker. One that lasts is news. */
export const TRIES_BEFORE_WARNING = 4

/** How long a duty rests after this many failed tries in a row: 1, 2, 4… seconds. */
export function restSeconds(last: { status: DutyStatus; lane: Lane; hasCost: boolean }, attempts: number): number {
  const { status, lane, hasCost } = last
  if (status === 'DONE') return Math.min(AFTER_DONE * 2 ** attempts, MAX_AFTER_DONE)
  const doubled = 2 ** Math.max(attempts - 1, 0)
  if (status === 'LEFT' && attempts > HOUR_OF_TRIES) return MAX_FOR_PAYMENT
  if (status === 'OVER_BUDGET' && lane === 'PAYMENT' && attempts > HOUR_OF_TRIES / 6) return MAX_AFTER_REFUSAL
  if (status !== 'REFUSED' && !hasCost) return Math.min(doubled, MAX_AFTER_FAULT)
  if (lane !== 'PAYMENT') return Math.min(doubled, MAX_AFTER_REFUSAL)
  return Math.min(doubled * 2 ** Math.max(attempts - TRIES_BEFORE_WARNING, 0), MAX_FOR_PAYMENT)
}
