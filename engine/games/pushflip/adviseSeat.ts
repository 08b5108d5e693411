import { describeCard, maxHandSize, wouldBust } from './cards.js'
import { stolenIndex } from './drawCard.js'
import type { Card } from './pushflipTypes.js'
import type { PushflipView } from './pushflipView.js'

/** A hit busts in `bustingOutcomes` of `outcomes` equally likely cases. `bustProbability` is that, as a float. */
export type PushflipAdvice = {
  action: 'HIT' | 'STAY'
  score: number
  bustingOutcomes: bigint
  outcomes: bigint
  bustProbability: number
}

type Odds = [busting: number, outcomes: number]

const isVampire = (card: Card): boolean => describeCard(card).kind === 'VAMPIRE'

function bustOdds({ seats, target, next, unseen, link }: PushflipView, hand: readonly Card[]): Odds {
  if (hand.length >= maxHandSize) return [0, 1]
  const busts = (card: Card | undefined): boolean => card !== undefined && wouldBust(hand, card)
  const hasRoomToSteal = hand.length + 1 < maxHandSize
  const loot = (hasRoomToSteal && seats[target ?? -1]?.hand.map(({ id }) => id)) || []

  if (next) {
    const isTheft = next.kind === 'VAMPIRE' && loot.length > 0
    return [Number(busts(isTheft ? loot[stolenIndex(link, loot.length)] : next.id)), 1]
  }
  const duplicates = unseen.filter(busts).length
  const fatalThefts = unseen.filter(isVampire).length * loot.filter(busts).length
  // An outcome is a card or, where it matters what a Vampire takes, a card and a place in the target's hand.
  if (fatalThefts === 0) return [duplicates, unseen.length]
  return [duplicates * loot.length + fatalThefts, unseen.length * loot.length]
}

/**
 * Whether to hit, and the exact chance that a hit busts. It is `undefined` unless this seat is to hit or stay.
 *
 * @example
 * adviseSeat(pushflip.view(ctx, { seat }), seat) // { action: 'HIT', score: 12, bustingOutcomes: 6n, outcomes: 92n, … }
 */
export function adviseSeat(view: PushflipView, seat: number): PushflipAdvice | undefined {
  const own = view.seats[seat]
  if (!own || view.stage !== 'TURN' || view.turn !== seat) return undefined
  const hand = own.hand.map(({ id }) => id)
  const [busting, outcomes] = bustOdds(view, hand)
  const stays = hand.length >= maxHandSize || (100 * busting > 30 * outcomes && own.score > 15)
  return {
    action: stays ? 'STAY' : 'HIT',
    score: own.score,
    bustingOutcomes: BigInt(busting),
    outcomes: BigInt(outcomes),
    bustProbability: busting / outcomes,
  }
}
