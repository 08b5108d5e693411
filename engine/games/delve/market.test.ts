import fc from 'fast-check'
import { encodeAbiParameters, parseAbiParameters, toHex } from 'viem'
import { expect, it } from 'vitest'
import { delveConfigCodec as codec } from './delveConfig.js'
import { defaultMarket, packMarket, parseMarket, parseMarketWord, stockOf } from './market.js'

const plane = (1n << 101n) - 1n
const only = (item, density) => defaultMarket.map((_, place) => (place === item - 1 ? density : 0))

it('packs six planes of 101 bits, two to a word', () => {
  expect(packMarket(defaultMarket)).toEqual([0n, plane << 101n, 0n])
  expect(packMarket(only(1, 21))).toEqual([1n, 1n, 1n])
  expect(packMarket(only(101, 32))).toEqual([0n, 0n, 1n << 201n])
})

it('parses what it packed, as bigints, decimal or hex', () => {
  const property = fc.property(fc.array(fc.nat(32), { minLength: 101, maxLength: 101 }), (market) => {
    for (const spell of [BigInt, String, (word) => toHex(word), (word) => ` ${toHex(word).toUpperCase()}\r\n`])
      expect(parseMarket(packMarket(market).map(spell))).toEqual(market)
  })
  fc.assert(property, { seed: 1, numRuns: 50 })
})

it.each([[0], [8], [''], [' '], ['0x'], ['-1'], ['1.5'], ['1e3'], ['0b1'], [null], [undefined], [true], [['1']], [{}]])(
  'throws a TypeError for %j',
  (word) => {
    expect(() => parseMarketWord(word)).toThrow(TypeError)
    expect(() => parseMarket([0n, word, 0n])).toThrow(TypeError)
    expect(() => parseMarket(word)).toThrow(TypeError)
  },
)

it('refuses a word or a density that is out of range', () => {
  expect(() => parseMarketWord(1n << 202n)).toThrow(RangeError)
  expect(() => parseMarketWord(-1n)).toThrow(RangeError)
  expect(() => parseMarket([4n, 0n, 4n << 101n])).toThrow('Item 3 has density 33')
  expect(() => packMarket(only(7, 0.5))).toThrow('Item 7 has density 0.5')
  expect(() => packMarket([8])).toThrow('101 densities, not 1')
})

it.each([0, 1, 8, 32])('stocks an item of density %i that many times in 32', (density) => {
  const market = defaultMarket.map(() => density)
  const stocked = Array.from({ length: 500 }, (_, marketSeed) => stockOf(market, { marketSeed })).flat()
  expect(stocked.length / 500 / 101).toBeCloseTo(density / 32, density % 32 ? 2 : 9)
})

it('encodes a config as the ABI does, and reads no other spelling', () => {
  const config = { requiredStake: 75n, clockSeconds: 300, seats: 3, rounds: 32, market: only(5, 9) }
  const abi = (...head) =>
    encodeAbiParameters(parseAbiParameters('uint[4], uint[3]'), [head, packMarket(config.market)])
  const data = abi(75, 300, 3, 32)
  expect([codec.encode(config), codec.decode(data)]).toEqual([data, config])
  for (const odd of [`${data}00`, data.slice(0, -2), abi(75, 65_536, 3, 32), abi(75, 5, 259, 32), abi(75, 5, 3, 257)])
    expect(() => codec.decode(odd)).toThrow('224 bytes')
  expect(() => codec.encode({ ...config, rounds: 256 })).toThrow('rounds is 256')
})
