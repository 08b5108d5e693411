import { expect, it } from 'vitest'
import { drawCards } from '../../circuits/shuffle.js'
import { deckInputs } from '../support/deckInputs.js'

const SHUFFLES = 100_000
const EXPECTED = SHUFFLES / 94

const chiSquared = (counts) => counts.reduce((sum, count) => sum + (count - EXPECTED) ** 2 / EXPECTED, 0)

/** Wilson and Hilferty's standard normal score of a chi-squared statistic. */
const score = (statistic, freedom) =>
  (Math.cbrt(statistic / freedom) - 1 + 2 / (9 * freedom)) / Math.sqrt(2 / (9 * freedom))

it('deals every card equally often in every position, over 100,000 shuffles', () => {
  const counts = Array.from({ length: 54 }, () => Array(94).fill(0))
  const inputs = deckInputs('fairness')
  // Neighbouring seeds are the hardest case for the hash.
  for (let seed = 0n; seed < SHUFFLES; seed++) {
    for (const [position, card] of drawCards({ ...inputs, seed }).cards.entries()) counts[position][card]++
  }
  const statistics = counts.map(chiSquared)
  // A fair shuffle passes each position's bound, and the two-sided one on their sum, with a chance of about 99.8% in all.
  expect(Math.max(...statistics.map((statistic) => score(statistic, 93)))).toBeLessThan(4.1)
  expect(
    Math.abs(
      score(
        statistics.reduce((sum, one) => sum + one),
        54 * 93,
      ),
    ),
  ).toBeLessThan(3.3)
}, 600_000)
