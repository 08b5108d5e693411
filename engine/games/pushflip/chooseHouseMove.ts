import { adviseSeat, type PushflipAdvice } from './adviseSeat.js'
import { maxHandSize } from './cards.js'
import type { PushflipView } from './pushflipView.js'

/** What the House stakes, in the config's `unit`. */
export const houseStakeUnits = 500

function wantsCard({ seats }: PushflipView, { score, bustingOutcomes, outcomes }: PushflipAdvice): boolean {
  if (score < 15) return true
  if (100n * bustingOutcomes > 40n * outcomes) return false
  // Whoever has stayed sits earlier, and so wins a tie.
  if (seats.some((other) => other.status === 'STAYED' && other.score >= score)) return true
  return 100n * bustingOutcomes < 25n * outcomes
}

/**
 * The House's move, or `undefined` if its seat is not to act. `draw` is 0 to 9 from a seeded generator, and at 0 the
 * House does the opposite of its rule, if that is legal. It never buys a second chance or a scry.
 *
 * @example
 * const move = chooseHouseMove(pushflip.view(ctx, { seat }), seat, random.below(10))
 */
export function chooseHouseMove(
  view: PushflipView,
  seat: number,
  draw: number,
): { kind: 'HIT' | 'STAY' | 'DECLINE' } | undefined {
  if (!Number.isInteger(draw) || draw < 0 || draw > 9) throw new RangeError(`The draw is ${draw}. Use 0 to 9.`)
  if (view.stage === 'BUST' && view.turn === seat) return { kind: 'DECLINE' }
  const advice = adviseSeat(view, seat)
  if (!advice) return undefined
  if (view.seats[seat]?.hand.length === maxHandSize) return { kind: 'STAY' }
  const deviates = draw === 0
  return { kind: wantsCard(view, advice) === deviates ? 'STAY' : 'HIT' }
}
