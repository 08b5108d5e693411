import { poseidon3 } from 'poseidon-lite/poseidon3'
import { beforeAll, describe, expect, it } from 'vitest'
import { scalarModulus as p } from '../../circuits/fields.js'
import { cardsOfRanks, drawCards, hashSeed, shuffleDeck, splitWord } from '../../circuits/shuffle.js'
import { deckInputs } from '../support/deckInputs.js'
import { loadDeckCircuit } from '../support/deckWitness.js'

const honest = (input) => ({ ...input, ...drawCards(input) })
const claims = honest(deckInputs(0))
const words = [
  { name: 'first', start: 0, count: 26 },
  { name: 'second', start: 26, count: 28 },
].map((word, index) => ({ ...word, index }))
const spanOf = ({ start, count }) =>
  Array.from({ length: count }, (_, place) => BigInt(94 - start - place)).reduce((span, radix) => span * radix)

/** The first seeded shuffle that a forgery can start from. */
function find(suits) {
  for (let label = 0; ; label++) if (suits(honest(deckInputs(label)))) return honest(deckInputs(label))
}

let circuit
let good
const brokenBy = async (forged) => circuit.broken(await circuit.witnessOf(forged))

/** The forgery is consistent everywhere else, so this guard alone stands between it and a proof. */
function expectOnly(broken, guard) {
  expect(broken).not.toEqual([])
  expect(broken.filter((wires) => !guard.test(wires))).toEqual([])
}

beforeAll(async () => {
  circuit = loadDeckCircuit()
  good = await circuit.witnessOf(claims)
}, 600_000)

describe('the circuit', () => {
  it('fits 16,384 rows, with those that snarkjs adds for the public signals', () => {
    expect(circuit.names.slice(1, 1 + circuit.publicSignals)).toEqual(['link', 'seedHash', 'entropy', 'binding'])
    expect(circuit.constraints.length + 5).toBeLessThanOrEqual(16_384)
  })

  it.each([
    ['zeros', { seed: 0n, entropy: 0n, binding: 0n }],
    ['the largest inputs', { seed: p - 1n, entropy: p - 1n, binding: p - 1n }],
    ['a deck that opens with card 0', find(({ cards }) => cards[0] === 0)],
    ['a deck that opens with card 93', find(({ cards }) => cards[0] === 93)],
    ['a deck that ends with the highest rank', find(({ ranks }) => ranks[53] === 40)],
    ...[1, 2, 3, 4, 5].map((label) => [`seeded inputs ${label}`, deckInputs(label)]),
  ])('accepts the mirror’s deck, and gives its link and seed hash, for %s', async (_, input) => {
    const witness = await circuit.witnessOf(honest(input))
    expect(circuit.broken(witness)).toEqual([])
    expect(witness.slice(1, 5)).toEqual([
      shuffleDeck(input).links[0],
      hashSeed(input.seed),
      input.entropy,
      input.binding,
    ])
  })

  it('breaks a constraint when any single wire changes', () => {
    const witness = [...good]
    const loose = []
    for (let wire = 1; wire < circuit.wires; wire++) {
      // A wire's constraints are of degree two at most in it. These values include the other root for a bit or a square.
      for (const value of [good[wire] + 1n, good[wire] + p - 1n, p - good[wire], 0n]) {
        witness[wire] = value % p
        if (witness[wire] === good[wire]) continue
        if (circuit.byWire[wire].every((one) => circuit.holds(one, witness))) loose.push(circuit.names[wire])
      }
      witness[wire] = good[wire]
    }
    expect(circuit.wires).toBeGreaterThan(16_000)
    expect(loose).toEqual([])
  })
})

describe('a forged witness', () => {
  it.each(['seed', 'entropy', 'binding'])('cannot keep the deck under another %s', async (name) => {
    expect(await brokenBy({ ...claims, [name]: claims[name] + 1n })).not.toEqual([])
  })

  it.each(['seed', 'entropy', 'binding'])('cannot give the link for the deck of another %s', async (name) => {
    const other = await circuit.witnessOf(honest({ ...claims, [name]: claims[name] + 1n }))
    expect(circuit.broken(other)).toEqual([])
    expect(circuit.broken(circuit.forge(other, { link: good[1] }))).not.toEqual([])
    const [seedHash, entropy, binding] = good.slice(2, 5)
    expect(circuit.broken(circuit.forge(other, { seedHash, entropy, binding }))).not.toEqual([])
  })

  it.each([0, 25, 52])('cannot swap card %i with the next, whether or not the ranks follow', async (at) => {
    const cards = claims.cards.toSpliced(at, 2, claims.cards[at + 1], claims.cards[at])
    const ranks = cards.map((card, index) => card - cards.slice(0, index).filter((drawn) => drawn < card).length)
    expect(cardsOfRanks(ranks)).toEqual(cards)
    expect(await brokenBy({ ...claims, cards })).not.toEqual([])
    expect(await brokenBy({ ...claims, cards, ranks })).not.toEqual([])
  })

  it('cannot repeat a card, even one that has the right count of undrawn cards below it', async () => {
    const base = find(({ cards }) => cards[53] % 10 > 0 && cards.includes(cards[53] - 1))
    const repeated = base.cards[53] - 1
    const witness = await circuit.witnessOf({ ...base, cards: base.cards.with(53, repeated) })
    const column = repeated % 10
    const toTheLeft = Array.from({ length: column }, (_, at) => repeated - column + at).filter(
      (card) => !base.cards.includes(card),
    ).length
    const lies = [
      {},
      { 'draws[53].column.out': toTheLeft },
      { 'draws[53].column.out': toTheLeft, [`draws[53].isUndrawn[${column}]`]: 1 },
    ]
    for (const lie of lies) expectOnly(circuit.broken(circuit.forge(witness, lie)), /draws\[53\]/)
  })

  it.each([94, 99, 100, -1])('cannot deal card %i', async (card) => {
    expect(await brokenBy({ ...claims, cards: claims.cards.with(53, card) })).not.toEqual([])
  })

  it.each(words)('cannot use the digits of the $name word plus p', async ({ name, index, start, count }) => {
    const word = poseidon3([claims.seed, claims.entropy, claims.binding], 3)[index]
    const { digits, quotient } = splitWord(word + p, 94 - start, count)
    const ranks = claims.ranks.toSpliced(start, count, ...digits)
    const alias = { ...claims, ranks, cards: cardsOfRanks(ranks), quotients: claims.quotients.with(index, quotient) }
    expect(alias.cards).not.toEqual(claims.cards)
    expectOnly(await brokenBy(alias), new RegExp(`${name}\\.(quotient|headroom)Bits`))
  })

  it.each(words)('cannot choose the $name word’s digits and solve for the quotient', async (word) => {
    const { name, index, start } = word
    const power = (base, exponent) =>
      exponent === 0n ? 1n : (power((base * base) % p, exponent / 2n) * (exponent % 2n ? base : 1n)) % p
    expect(claims.ranks[start]).toBeGreaterThan(0)
    const ranks = claims.ranks.with(start, claims.ranks[start] - 1)
    const quotients = claims.quotients.with(index, (claims.quotients[index] + power(spanOf(word), p - 2n)) % p)
    const broken = await brokenBy({ ...claims, ranks, cards: cardsOfRanks(ranks), quotients })
    expectOnly(broken, new RegExp(`${name}\\.(quotient|headroom)Bits`))
  })

  it('cannot borrow from the quotient for a digit as large as its radix', async () => {
    const base = find(({ ranks }) => ranks[53] === 0)
    const quotients = base.quotients.with(1, base.quotients[1] - 1n)
    const witness = await circuit.witnessOf({
      ...base,
      quotients,
      ranks: base.ranks.with(53, 41),
      cards: base.cards.with(53, 94),
    })
    const toTheLeft = [90, 91, 92, 93].filter((card) => !base.cards.slice(0, 53).includes(card)).length
    const lies = [{}, { 'draws[53].column.out': toTheLeft, 'draws[53].isUndrawn[4]': 1 }]
    for (const lie of lies) expectOnly(circuit.broken(circuit.forge(witness, lie)), /draws\[53\]|ranks\[53\]/)
  })

  it('cannot lend to the quotient for a negative digit', async () => {
    const quotients = claims.quotients.with(1, claims.quotients[1] + 1n)
    expect(await brokenBy({ ...claims, quotients, ranks: claims.ranks.with(53, claims.ranks[53] - 41) })).not.toEqual(
      [],
    )
  })
})

it('has the chance of an honest word with no witness that docs/deck.md states', () => {
  const chances = words.map((word) => Number(p % spanOf(word)) / Number(p))
  expect(chances.map((chance) => Math.log2(chance).toFixed(1))).toEqual(['-95.0', '-93.0'])
})
