import { poseidon2 } from 'poseidon-lite/poseidon2'
import { describe, expect, it } from 'vitest'
import { deckInputs } from '../test/support/deckInputs.js'
import { scalarModulus } from './fields.js'
import { cardsOfRanks, hashSeed, shuffleDeck, splitWord } from './shuffle.js'

describe('shuffleDeck', () => {
  it.each([0, 1, 2])('gives 54 different cards, each of which opens its link (%i)', (label) => {
    const { cards, links } = shuffleDeck(deckInputs(label))
    expect(new Set(cards).size).toBe(54)
    expect(cards.filter((card) => !(card >= 0 && card < 94))).toEqual([])
    expect(cards.map((card, index) => poseidon2([card, links[index + 1]]))).toEqual(links.slice(0, 54))
    expect(links).toHaveLength(55)
  })

  it.each(['seed', 'entropy', 'binding'])('gives another deck and tail for another %s', (name) => {
    const input = deckInputs(0)
    const [one, other] = [input, { ...input, [name]: input[name] + 1n }].map(shuffleDeck)
    expect(other.cards).not.toEqual(one.cards)
    expect(other.links[54]).not.toBe(one.links[54])
  })

  it.each([scalarModulus, -1n, 1, '1', undefined])('refuses %s, without quoting it', (value) => {
    const message = (name) => `The ${name} must be a bigint from 0 to below the order of BN254's scalar field.`
    for (const name of ['seed', 'entropy', 'binding']) {
      expect(() => shuffleDeck({ ...deckInputs(0), [name]: value })).toThrow(new RangeError(message(name)))
    }
    expect(() => hashSeed(value)).toThrow(new RangeError(message('seed')))
  })
})

it('splits a word into falling radices, lowest first', () => {
  expect(splitWord(93n + 94n * (5n + 93n * 7n), 94, 2)).toEqual({ digits: [93, 5], quotient: 7n })
})

it('counts a rank among the undrawn cards alone', () => {
  expect(cardsOfRanks([1, 1, 0, 90, 0])).toEqual([1, 2, 0, 93, 3])
})
