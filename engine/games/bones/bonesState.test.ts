import fc from 'fast-check'
import { concat, maxUint64, toHex } from 'viem'
import { expect, it } from 'vitest'
import { bonesStateCodec } from './bonesState.js'

const alice = `0x${'a1'.repeat(20)}`
const bob = `0x${'b0'.repeat(20)}`
const packed = concat([alice, bob, '0x0000000000000102', '0x0104ff', '0x010200000000060000', '0x000000030303050400'])
const withByte = (offset, byte) => `${packed.slice(0, 2 + offset * 2)}${byte}${packed.slice(4 + offset * 2)}`

it('reads each board as three columns of dice', () => {
  expect(bonesStateCodec.decode(packed)).toEqual({
    players: [alice, bob],
    since: 258n,
    turn: 1,
    die: 4,
    quitter: null,
    boards: [
      [[1, 2], [], [6]],
      [[], [3, 3, 3], [5, 4]],
    ],
  })
})

it('reads back any state that it wrote', () => {
  const player = fc.option(fc.bigInt(1n, 2n ** 160n - 1n).map((value) => toHex(value, { size: 20 })))
  const seat = fc.constantFrom(0, 1, null)
  const face = fc.integer({ min: 1, max: 6 })
  const column = fc.array(face, { maxLength: 3 })
  const board = fc.tuple(column, column, column)
  const anyState = fc.record({
    players: fc.tuple(player, player),
    since: fc.bigInt(0n, maxUint64),
    turn: seat,
    die: fc.option(face),
    quitter: seat,
    boards: fc.tuple(board, board),
  })
  const property = fc.property(anyState, (state) => {
    expect(bonesStateCodec.decode(bonesStateCodec.encode(state))).toEqual(state)
  })
  fc.assert(property, { seed: 1 })
})

it.each([
  ['69 bytes', packed.slice(0, -2)],
  ['69 bytes', `${packed}00`],
  ['69 bytes', withByte(3, 'zz')],
  ['Byte 48 of the state is 2, which is no seat', withByte(48, '02')],
  ['Byte 49 of the Bones state is 7, which is no face', withByte(49, '07')],
  ['Byte 52 of the Bones state is a die above an empty cell', withByte(51, '00')],
])('refuses bytes that no match can reach: %s', (message, data) => {
  expect(() => bonesStateCodec.decode(data)).toThrow(message)
})
