import { concat, encodePacked, pad, toHex, zeroHash } from 'viem'
import { expect, it } from 'vitest'
import { rps } from './rps.js'

const { config, state, move } = rps.codecs
const words = (...values) => concat(values.map((value) => toHex(value, { size: 32 })))
const [alice, bob] = [`0x${'a1'.repeat(20)}`, `0x${'b0'.repeat(20)}`]
const packed = encodePacked(
  ['address', 'address', 'uint64', 'bytes5', 'bytes32', 'bytes32', 'bytes3'],
  [alice, bob, 1000n, '0x1102030100', zeroHash, pad('0xc0'), '0x000231'],
)
const withByte = (offset, byte) => packed.slice(0, 2 + 2 * offset) + byte + packed.slice(4 + 2 * offset)

it.each([
  ['config', words(75, 300, 9), { requiredStake: 75n, windowSeconds: 300, winsNeeded: 9 }],
  ['move', words(0, 0, 0xc0), { kind: 'COMMIT', commitment: pad('0xc0') }],
  ['move', words(1, 3, 0x5a), { kind: 'REVEAL', pick: 'SCISSORS', salt: pad('0x5a') }],
  [
    'state',
    packed,
    {
      players: [alice, bob],
      since: 1000n,
      round: 17,
      wins: [2, 3],
      quitter: 1,
      abandoned: false,
      commitments: [null, pad('0xc0')],
      picks: [null, 'PAPER'],
      lastPicks: ['SCISSORS', 'ROCK'],
    },
  ],
])('writes a %s to the byte, and reads it in any letter case', (name, data, value) => {
  expect(rps.codecs[name].encode(value)).toBe(data)
  expect(rps.codecs[name].decode(data)).toEqual(value)
  expect(rps.codecs[name].decode(`0x${data.slice(2).toUpperCase()}`)).toEqual(value)
})

it.each([
  ['96 bytes', config, words(75, 300)],
  ['96 bytes', config, words(75, 65_536, 1)],
  ['96 bytes', config, words(75, 300, 256)],
  ['96 bytes', move, words(0, 1, 0xc0)],
  ['96 bytes', move, words(1, 0, 0x5a)],
  ['96 bytes', move, words(1, 4, 0x5a)],
  ['96 bytes', move, words(2, 1, 0x5a)],
  ['96 bytes', move, words(1, 1, 0x5a, 0)],
  ['120 bytes', state, `${packed}00`],
  ['neither 0 nor 1', state, withByte(52, '02')],
  ['4 is no pick', state, withByte(117, '04')],
  ['0 is no pick', state, withByte(119, '30')],
])('refuses bytes that the contract would not read or write (%#: %s)', (message, codec, data) => {
  expect(() => codec.decode(data)).toThrow(message)
})

it('names a wrong move that it is asked to write', () => {
  expect(() => move.encode({ kind: 'REVEAL', pick: 'LIZARD', salt: zeroHash })).toThrow('"LIZARD" is no pick')
  expect(() => move.encode({ kind: 'PASS' })).toThrow('COMMIT or REVEAL')
})
