import { pushflipUnits, treasuryOf } from './amounts.js'
import { alphaValue, describeCard, maxHandSize, wouldBust } from './cards.js'
import type { Card, PushflipState } from './pushflipTypes.js'
import { targetOf } from './standings.js'
import { bust, passTurn, seatAt, withSeat } from './turns.js'

/** Takes the card that `pick` chooses, by its index, out of the hand of this seat's target. */
function takeFromTarget(
  state: PushflipState,
  seat: number,
  pick: (hand: readonly Card[]) => number,
): { card: Card; state: PushflipState } | undefined {
  const target = targetOf(state.seats, seat)
  if (target === null) return undefined
  const { hand } = seatAt(state, target)
  const index = hand.length > 0 ? pick(hand) : -1
  const card = hand[index]
  return card === undefined ? undefined : { card, state: withSeat(state, target, { hand: hand.toSpliced(index, 1) }) }
}

function highestAlpha(hand: readonly Card[]): number {
  const values = hand.map(alphaValue)
  return values.indexOf(Math.max(1, ...values))
}

/** Which of its target's cards a Vampire takes, by the link that was revealed with it. */
export const stolenIndex = (link: bigint, count: number): number => Number(link % BigInt(count))

/** Puts a card at the end of the hand, where it may bust the seat. */
function hold(before: PushflipState, seat: number, card: Card): PushflipState {
  const { hand, hasTakenSecondChance } = seatAt(before, seat)
  const state = withSeat(before, seat, { hand: [...hand, card] })
  if (!wouldBust(hand, card)) return { ...state, stage: 'TURN' }
  return hasTakenSecondChance ? bust(state, seat) : { ...state, stage: 'BUST' }
}

function pullRug(state: PushflipState, seat: number): PushflipState {
  const taken = takeFromTarget(state, seat, highestAlpha)
  return taken ? { ...taken.state, discards: [...state.discards, taken.card] } : state
}

function airdrop(state: PushflipState, seat: number, unit: bigint): PushflipState {
  if (treasuryOf(state, unit) < BigInt(pushflipUnits.airdrop) * unit) return state
  return withSeat(state, seat, { airdropped: seatAt(state, seat).airdropped + pushflipUnits.airdrop })
}

function steal(state: PushflipState, seat: number): PushflipState {
  if (seatAt(state, seat).hand.length >= maxHandSize) return state
  const taken = takeFromTarget(state, seat, (hand) => stolenIndex(state.link, hand.length))
  return taken ? hold(taken.state, seat, taken.card) : state
}

/** Gives a seat a revealed card, and lets it act. The state's `link` is the one that was revealed with the card. */
export function drawCard(before: PushflipState, seat: number, card: Card, unit: bigint): PushflipState {
  const { hand, status } = seatAt(before, seat)
  if (status === 'QUIT') return passTurn(withSeat(before, seat, { hand: [...hand, card] }))
  const state = hold(before, seat, card)
  const { kind } = describeCard(card)
  if (kind === 'RUG_PULL') return pullRug(state, seat)
  if (kind === 'AIRDROP') return airdrop(state, seat, unit)
  return kind === 'VAMPIRE' ? steal(state, seat) : state
}
