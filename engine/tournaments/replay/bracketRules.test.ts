import { numberToHex } from 'viem'
import { describe, expect, it } from 'vitest'
import { seededRandom } from '../../../test/support/seededRandom.js'
import { countRaised, decide, drawSeeds, firstSlots, rankPlayers, splitPool } from './bracketRules.js'

const playersOf = (count) => Array.from({ length: count }, (_, index) => numberToHex(index + 1, { size: 20 }))
const [a, b, c, d, e] = playersOf(5)

describe('seeds', () => {
  it('give each player one, and no two byes meet, at every size', () => {
    const random = seededRandom('seeds')
    for (let count = 2; count <= 64; count++) {
      const seeds = drawSeeds(playersOf(count), random.word())
      const slots = firstSlots(seeds)
      expect(seeds.toSorted()).toEqual(playersOf(count))
      expect(Number.isInteger(Math.log2(slots.length))).toBe(true)
      expect(slots.filter(Boolean)).toEqual(seeds)
      expect(slots.slice(0, slots.length / 2)).not.toContain(null)
    }
  })

  it('come in every order about as often', () => {
    const random = seededRandom('orders')
    const orders = Array.from({ length: 600 }, () => drawSeeds([a, b, c], random.word()).join())
    const counts = [...new Set(orders)].map((order) => orders.filter((other) => other === order).length)
    expect(counts).toHaveLength(6)
    expect(Math.min(...counts)).toBeGreaterThan(70)
  })
})

it.each([
  ['FIRST_WON', 1, true, a, 'wins', 'losses'],
  ['SECOND_WON', 1, true, b, 'losses', 'wins'],
  ['FIRST_ABSENT', 1, true, b, 'losses', 'wins'],
  ['SECOND_ABSENT', 3, true, a, 'wins', 'losses'],
  ['BOTH_ABSENT', 3, true, null, 'losses', 'losses'],
  ['DRAWN', 2, false, null, 'draws', 'draws'],
  ['DRAWN', 3, true, b, 'draws', 'draws'],
  ['CANCELLED', 2, false, null, undefined, undefined],
  ['TIMED_OUT', 3, true, b, undefined, undefined],
])('takes %s in lobby %i to its decision and its records', (result, lobbies, isDecided, advancing, ...raised) => {
  expect(decide(result, { first: a, second: b }, lobbies, [b, a])).toEqual({ isDecided, advancing })
  expect([a, b].map((player) => countRaised(result, player === advancing))).toEqual(raised)
})

it('ranks by never going out, then by round, then by turning up, then by seed', () => {
  const out = (round, wasAbsent) => ({ round, wasAbsent })
  const exits = new Map([a, b, c, d].map((player) => [player, out(1, player === a)])).set(d, out(2, true))
  expect(rankPlayers([a, b, c, d, e], exits)).toEqual([e, d, b, c, a])
})

it('pays out the whole pool, and gives the first the dust', () => {
  expect(splitPool(1001n, [5000, 3000, 2000])).toEqual([501n, 300n, 200n])
  const random = seededRandom('prizes')
  for (let run = 0; run < 200; run++) {
    const others = Array.from({ length: random.below(20) }, () => 1 + random.below(400))
    const bps = [others.reduce((left, share) => left - share, 10_000), ...others]
    const pool = BigInt(random.word()) >> BigInt(10 + random.below(246))
    const prizes = splitPool(pool, bps)
    const dust = prizes[0] - (pool * BigInt(bps[0])) / 10_000n
    expect(prizes.reduce((sum, prize) => sum + prize)).toBe(pool)
    expect(dust >= 0n && dust < BigInt(bps.length)).toBe(true)
  }
})
