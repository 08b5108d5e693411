import type { Card } from './pushflipTypes.js'

/** `name` is in English, such as `7`, `Vampire` or `×3`. An Alpha's `suit` is 0 to 3, and plays no part in the rules. */
export type DescribedCard = { id: Card; name: string } & (
  | { kind: 'ALPHA'; value: number; suit: number }
  | { kind: 'RUG_PULL' | 'AIRDROP' | 'VAMPIRE' }
  | { kind: 'MULTIPLIER'; factor: number }
)

export const deckSize = 94
export const maxHandSize = 10
const alphaCount = 52

export const isCard = (id: number): boolean => Number.isInteger(id) && id >= 0 && id < deckSize

/** An Alpha's value, and 0 for any other card. */
export const alphaValue = (id: Card): number => (id < alphaCount ? (id % 13) + 1 : 0)

function factorOf(id: Card): number {
  if (id < 82) return 1
  if (id < 86) return 2
  return id < 90 ? 3 : 5
}

/**
 * What a card's id stands for. It throws for a number that is no card.
 *
 * @example
 * describeCard(19) // { id: 19, name: '7', kind: 'ALPHA', value: 7, suit: 1 }
 */
export function describeCard(id: Card): DescribedCard {
  if (!isCard(id)) throw new RangeError(`${id} is no PushFlip card. Use a whole number from 0 to ${deckSize - 1}.`)
  const value = alphaValue(id)
  if (value > 0) return { id, name: String(value), kind: 'ALPHA', value, suit: Math.floor(id / 13) }
  if (id < 62) return { id, name: 'RugPull', kind: 'RUG_PULL' }
  if (id < 72) return { id, name: 'Airdrop', kind: 'AIRDROP' }
  if (id < 82) return { id, name: 'Vampire', kind: 'VAMPIRE' }
  return { id, name: `×${factorOf(id)}`, kind: 'MULTIPLIER', factor: factorOf(id) }
}

/** The sum of the Alphas, times every multiplier. */
export function scoreHand(cards: readonly Card[]): number {
  const sum = cards.reduce((total, card) => total + alphaValue(card), 0)
  return cards.reduce((score, card) => score * factorOf(card), sum)
}

/** Whether this card would be a second Alpha of its value in the hand. */
export const wouldBust = (hand: readonly Card[], card: Card): boolean =>
  card < alphaCount && hand.some((held) => alphaValue(held) === alphaValue(card))
