import type { NodeAnswer } from '../../db/keeperTables.js'
import { type Fees, firstFees, type Market, raisedFees } from './fees.js'

/** A pending transaction's last version, and what is known of it now. */
export type Standing = {
  last: (Fees & { answer: NodeAnswer | null; sentBlock: bigint }) | undefined
  /** Whether the node holds that version, or any version at all. */
  holdsLast: boolean
  holdsAny: boolean
  /** Whether some of its calls must be left out. */
  hasChanged: boolean
  market: Market
  /** The highest fee for the calls that it would hold. */
  cap: bigint
}

/** Full blocks pass over a fair offer now and then. */
const BLOCKS_BEFORE_RAISE = 3n

export function isStuck(last: Fees & { sentBlock: bigint }, { block, baseFee = 0n }: Market): boolean {
  return block - last.sentBlock >= BLOCKS_BEFORE_RAISE || (block > last.sentBlock && last.maxFeePerGas < baseFee)
}

/** The fees at which to sign a pending transaction again; or to `repeat` its last version as it is; or to `wait`. */
export function nextVersion({
  last,
  holdsLast,
  holdsAny,
  hasChanged,
  market,
  cap,
}: Standing): Fees | 'repeat' | 'wait' {
  if (!last) return firstFees(market, cap)
  if (holdsLast && !hasChanged && !isStuck(last, market)) return 'wait'
  // A higher fee cures neither of these, and would climb to the cap while they last.
  const isBeyondFees = !holdsAny && (last.answer === 'UNFUNDED' || last.answer === 'REJECTED')
  if (isBeyondFees && !hasChanged && last.maxFeePerGas >= (market.baseFee ?? market.tip)) return 'repeat'
  const raised = raisedFees(last, market, cap)
  if (raised) return raised
  if (holdsLast) return 'wait'
  // What no pool holds needs no higher fee to be replaced.
  return hasChanged ? { maxFeePerGas: last.maxFeePerGas, maxPriorityFeePerGas: last.maxPriorityFeePerGas } : 'repeat'
}
