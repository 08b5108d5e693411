// SPDX-License-Identifier: GPL-3.0-only
import { poseidon1 } from 'poseidon-lite/poseidon1'
import { poseidon2 } from 'poseidon-lite/poseidon2'
import { poseidon3 } from 'poseidon-lite/poseidon3'
import { isBelow, scalarModulus } from './fields.js'

export type ShuffleInput = { seed: bigint; entropy: bigint; binding: bigint }

export type ShuffledDeck = {
  /** The 54 cards that a deal can draw, in order. */
  cards: number[]
  /** `links[0]` is committed, revealing `cards[i]` gives `links[i + 1]`, and `links[54]` is the tail. */
  links: bigint[]
}

/** What deck.circom checks. All of it is secret. */
export type Draws = { quotients: bigint[]; ranks: number[]; cards: number[]; tail: bigint }

const DECK = 94
const DRAWS = 54
const FIRST_WORD_DRAWS = 26

/** Poseidon would silently reduce such a value. The message leaves it out, as it may be the seed. */
function requireSignals(signals: Record<string, bigint>): void {
  for (const [name, value] of Object.entries(signals)) {
    if (!isBelow(scalarModulus, value)) {
      throw new RangeError(`The ${name} must be a bigint from 0 to below the order of BN254's scalar field.`)
    }
  }
}

/** The dealer's commitment to its seed. */
export function hashSeed(seed: bigint): bigint {
  requireSignals({ seed })
  return poseidon1([seed])
}

/** The lowest `count` digits of a word, in the radices `radix`, `radix - 1` and so on, and what is left above them. */
export function splitWord(word: bigint, radix: number, count: number): { digits: number[]; quotient: bigint } {
  const digits: number[] = []
  let quotient = word
  for (let place = 0; place < count; place++) {
    digits.push(Number(quotient % BigInt(radix - place)))
    quotient /= BigInt(radix - place)
  }
  return { digits, quotient }
}

/** Each card is the one with that many undrawn cards below it. */
export function cardsOfRanks(ranks: readonly number[]): number[] {
  const undrawn = Array.from({ length: DECK }, (_, card) => card)
  return ranks.flatMap((rank) => undrawn.splice(rank, 1))
}

/** The shuffle without its chain, which is nearly all of the work. */
export function drawCards({ seed, entropy, binding }: ShuffleInput): Draws {
  requireSignals({ seed, entropy, binding })
  // poseidon-lite's types know only of a single output.
  const outputs: unknown = poseidon3([seed, entropy, binding], 3)
  const [firstWord, secondWord, tail] = outputs as [bigint, bigint, bigint]
  const first = splitWord(firstWord, DECK, FIRST_WORD_DRAWS)
  const second = splitWord(secondWord, DECK - FIRST_WORD_DRAWS, DRAWS - FIRST_WORD_DRAWS)
  const ranks = [...first.digits, ...second.digits]
  return { quotients: [first.quotient, second.quotient], ranks, cards: cardsOfRanks(ranks), tail }
}

/**
 * The one deck that the circuit accepts for these inputs.
 *
 * @example
 * const { cards, links } = shuffleDeck({ seed, entropy, binding })
 * hashLink(cards[0], links[1]) === links[0]
 */
export function shuffleDeck(input: ShuffleInput): ShuffledDeck {
  const { cards, tail } = drawCards(input)
  const links = [tail]
  let link = tail
  for (const card of cards.toReversed()) {
    link = poseidon2([card, link])
    links.unshift(link)
  }
  return { cards, links }
}
