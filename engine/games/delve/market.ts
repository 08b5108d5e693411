import type { Adventurer } from './adventurer.js'
import { itemCount, powerOf } from './items.js'
import { mix } from './luck.js'

/** The density of each of the 101 items, from 0 to 32, with item 1 first. */
export type DelveMarket = readonly number[]

const MOST_DENSITY = 32
const WORD_BITS = 2 * itemCount

/** Each item is in stock a quarter of the time. */
export const defaultMarket: DelveMarket = /* @__PURE__ */ Array.from({ length: itemCount }, () => 8)

function checkDensities(market: DelveMarket): void {
  if (market.length !== itemCount) throw new RangeError(`A market has ${itemCount} densities, not ${market.length}.`)
  const odd = market.findIndex((density) => !Number.isInteger(density) || density < 0 || density > MOST_DENSITY)
  if (odd >= 0)
    throw new RangeError(`Item ${odd + 1} has density ${market[odd]}. Use a whole number from 0 to ${MOST_DENSITY}.`)
}

/** One of a market's three words. A `number` is refused, as it would already have lost its low bits. */
export function parseMarketWord(word: bigint | string): bigint {
  const isText = typeof word === 'string' && /^(\d+|0x[0-9a-f]+)$/i.test(word.trim())
  if (typeof word !== 'bigint' && !isText) {
    const given = typeof word === 'string' ? JSON.stringify(word.slice(0, 80)) : `a value of type ${typeof word}`
    throw new TypeError(`A market's word is a bigint, or a decimal or hex string, not ${given}.`)
  }
  const value = BigInt(word)
  if (value >> BigInt(WORD_BITS) !== 0n)
    throw new RangeError(`A market's word is from 0 to 2^${WORD_BITS} - 1, and ${value} is not.`)
  return value
}

/**
 * The densities in a config's three words.
 *
 * @example
 * const empty = parseMarket([0n, '0', '0x0'])
 */
export function parseMarket(words: readonly (bigint | string)[]): DelveMarket {
  if (!Array.isArray(words) || words.length !== 3) throw new TypeError('A market is an array of three words.')
  const market = new Array<number>(itemCount).fill(0)
  for (const [index, word] of words.entries()) {
    const bits = parseMarketWord(word).toString(2)
    for (let at = bits.indexOf('1'); at >= 0; at = bits.indexOf('1', at + 1)) {
      const bit = bits.length - 1 - at
      const [place, plane] = [bit % itemCount, 2 * index + (bit < itemCount ? 0 : 1)]
      market[place] = (market[place] ?? 0) | (1 << plane)
    }
  }
  checkDensities(market)
  return market
}

export function packMarket(market: DelveMarket): [bigint, bigint, bigint] {
  checkDensities(market)
  const plane = (bit: number): string => market.reduce((bits, density) => `${(density >> bit) & 1}${bits}`, '')
  const word = (index: number): bigint => BigInt(`0b${plane(2 * index + 1)}${plane(2 * index)}`)
  return [word(0), word(1), word(2)]
}

export const isInStock = (market: DelveMarket, { marketSeed }: Adventurer, item: number): boolean =>
  (mix(marketSeed * 128 + item) & 31) < (market[item - 1] ?? 0)

export function stockOf(market: DelveMarket, hero: Adventurer): number[] {
  const stock: number[] = []
  for (let item = 1; item <= itemCount; item++) if (isInStock(market, hero, item)) stock.push(item)
  return stock
}

export const priceOf = ({ charisma }: Adventurer, item: number): number => Math.max(1, 4 * powerOf(item) - charisma)
