import { encodeAbiParameters, parseAbiParameters } from 'viem'
import { expect, it } from 'vitest'
import { bonesMoveCodec } from './bonesMove.js'

const words = (...values) => encodeAbiParameters(parseAbiParameters('uint256, uint256'), values)

it.each([
  [{ kind: 'ROLL' }, words(0, 0)],
  [{ kind: 'PLACE', column: 0 }, words(1, 0)],
  [{ kind: 'PLACE', column: 2 }, words(1, 2)],
])('writes and reads %j as the ABI does', (move, data) => {
  expect(bonesMoveCodec.encode(move)).toBe(data)
  expect(bonesMoveCodec.decode(data)).toEqual(move)
})

it('ignores the column of a roll', () => {
  expect(bonesMoveCodec.decode(words(0, 2))).toEqual({ kind: 'ROLL' })
})

it.each([
  ['no bytes', '0x'],
  ['a byte too many', `${words(1, 0)}00`],
  ['a third kind', words(2, 0)],
  ['a fourth column', words(1, 3)],
  ['a fourth column in a roll', words(0, 3)],
  ['a kind beyond 8 bits', words(257, 0)],
  ['a column beyond 8 bits', words(1, 2n ** 255n)],
])('refuses to read %s', (_, data) => {
  expect(() => bonesMoveCodec.decode(data)).toThrow('Expected the 64 bytes')
})

it.each([{ kind: 'PLACE', column: 3 }, { kind: 'PLACE' }, { kind: 'roll' }])('refuses to write %j', (move) => {
  expect(() => bonesMoveCodec.encode(move)).toThrow('is not a Bones move')
})
