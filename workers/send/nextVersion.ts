import type { NodeAnswer } from '../../db/keeperTables.js'
import { type Fees, firstFees, type Market, priceOf, raisedFees } from './fees.js'

/** A pending transaction's last version, and what is known of it now. */
export type Standing = {
  last: (Fees & { answer: NodeAnswer | null; sentBlock: bigint }) | undefined
  /** Whether the node holds that version, or any version at all. */
  holdsLast: boolean
  holdsAny: boolean
  /** Whether some of its calls must be left out. */
  hasChanged: boolean
  /** Whether every lower nonce is mined, so that only its own offer can be holding it up. */
  isNext: boolean
  market: Market
  /** The highest fee for the calls that it would hold. */
  cap: bigint
}

/** Full blocks pass over a fair offer now and then. */
const BLOCKS_BEFORE_RAISE = 3n
/** A tip of this many times the suggested one rises only if blocks have passed over that very transaction. */
const GENEROUS = 4n

export function isStuck(last: Fees & { sentBlock: bigint }, { block, baseFee = 0n }: Market): boolean {
  return block - last.sentBlock >= BLOCKS_BEFORE_RAISE || (block > last.sentBlock && last.maxFeePerGas < baseFee)
}

/** The fees at which to sign a pending transaction again; or to `repeat` its last version as it is; or to `wait`. */
export function nextVersion(standing: Standing): Fees | 'repeat' | 'wait' {
  const { last, holdsLast, holdsAny, hasChanged, isNext, market, cap } = standing
  const today = firstFees(market, cap)
  if (!last) return today
  // An offer that the key cannot afford, and no pool holds, would block its nonce until someone sent more money.
  const isOverdone = hasChanged || today.maxFeePerGas * 2n < last.maxFeePerGas
  if (!holdsAny && last.answer === 'UNFUNDED' && isOverdone) return today
  if (holdsLast && !hasChanged && !isStuck(last, market)) return 'wait'

  if (!hasChanged && last.maxFeePerGas >= (market.baseFee ?? market.tip) && last.answer !== 'UNDERPRICED') {
    // A higher fee cures none of these, and would climb to the cap while they last. The tip would then be paid.
    const isRefused = !holdsAny && (last.answer === 'UNFUNDED' || last.answer === 'REJECTED')
    if (isRefused || (!holdsLast && last.answer === null)) return 'repeat'
    const isGenerous = last.maxPriorityFeePerGas >= GENEROUS * market.tip && last.maxFeePerGas >= priceOf(market)
    if (isGenerous && !(isNext && isStuck(last, market))) return holdsLast ? 'wait' : 'repeat'
  }
  const raised = raisedFees(last, market, cap)
  if (raised) return raised
  if (holdsLast) return 'wait'
  // What no pool holds needs no higher fee to be replaced.
  return hasChanged ? { maxFeePerGas: last.maxFeePerGas, maxPriorityFeePerGas: last.maxPriorityFeePerGas } : 'repeat'
}
