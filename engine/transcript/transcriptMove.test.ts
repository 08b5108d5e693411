import { encodeAbiParameters, pad, parseAbiParameters } from 'viem'
import { expect, it } from 'vitest'
import { transcriptMoveCodec as codec } from './transcriptMove.js'

const [a, b] = [pad('0xaa'), pad('0xbb')]
const abi = (...values) => encodeAbiParameters(parseAbiParameters('uint256, uint256, bytes32[]'), values)

it.each([
  [{ kind: 'COMMIT', seat: 3, packet: a }, abi(0, 3, [a])],
  [{ kind: 'SETTLE', seat: 0, words: [a, b, a] }, abi(1, 0, [a, b, a])],
  [{ kind: 'RETIRE', seat: 1 }, abi(2, 1, [])],
])('encodes $kind as the ABI does, and decodes it', (move, data) => {
  expect([codec.encode(move), codec.decode(data)]).toEqual([data, move])
})

it.each([
  ['nothing', '0x'],
  ['an unknown kind', abi(3, 0, [])],
  ['a kind with high bits', abi(1n << 200n, 0, [a])],
  ['a seat above 255', abi(2, 256, [])],
  ['a commit of no word', abi(0, 0, [])],
  ['a commit of two', abi(0, 0, [a, b])],
  ['a retirement with a word', abi(2, 0, [a])],
  ['a trailing word', abi(1, 0, [a]) + b.slice(2)],
  ['a trailing byte', `${abi(1, 0, [a])}00`],
  ['another offset', abi(1, 0, [a]).replace('60', '80')],
])('refuses %s', (_, data) => {
  expect(() => codec.decode(data)).toThrow(/action/)
})

it('refuses to encode a packet that is no word', () => {
  expect(() => codec.encode({ kind: 'COMMIT', seat: 0, packet: '0x01' })).toThrow('0x01 is not a word')
})
