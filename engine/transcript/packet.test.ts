import fc from 'fast-check'
import { numberToHex } from 'viem'
import { expect, it } from 'vitest'
import { decodePacket, encodePacket } from './packet.js'

const instruction = fc.record({ opcode: fc.integer({ min: 1, max: 15 }), operand: fc.integer({ min: 0, max: 4095 }) })
const instructions = fc.array(instruction, { minLength: 1, maxLength: 15, size: 'max' })
const word = (value) => numberToHex(value, { size: 32 })
const check = (...args) => fc.assert(fc.property(...args), { seed: 1, numRuns: 300 })

it('lays instructions out from bit 0, under their count less one, and reads them back in any letter case', () => {
  check(instructions, (list) => {
    const slots = list.reduce(
      (sum, { opcode, operand }, at) => sum + (BigInt(operand * 16 + opcode) << BigInt(16 * at)),
      0n,
    )
    const packet = encodePacket(list)
    expect(packet).toBe(word(slots + (BigInt(list.length - 1) << 240n)))
    expect(decodePacket(packet)).toEqual(list)
    expect(decodePacket(`0x${packet.slice(2).toUpperCase()}`)).toEqual(list)
  })
})

it('has one spelling for each packet: with any bit flipped, it is malformed or another', () => {
  check(instructions, fc.nat(255), (list, bit) => {
    const flipped = word(BigInt(encodePacket(list)) ^ (1n << BigInt(bit)))
    const decoded = decodePacket(flipped)
    if (bit >= 16 * list.length) expect(decoded).toBeUndefined()
    else if (decoded) expect(encodePacket(decoded)).toBe(flipped)
    else expect(list[bit >> 4].opcode).toBe(1 << (bit & 15))
  })
})

it.each([
  ['no instruction', word(0n)],
  ['an operand with no opcode', word(0x10n)],
  ['a count of sixteen', `0x000f${'0001'.repeat(15)}`],
  ['a version', `0x001e${'0001'.repeat(15)}`],
  ['a reserved bit', `0x800e${'0001'.repeat(15)}`],
  ['too few bytes', '0x0001'],
  ['a letter that is no digit', `0x${'0'.repeat(62)}g1`],
])('takes a word with %s for malformed', (_, packet) => {
  expect(decodePacket(packet)).toBeUndefined()
})

it.each([
  [[], '1 to 15 instructions, not 0'],
  [Array(16).fill({ opcode: 1, operand: 0 }), 'not 16'],
  [[{ opcode: 0, operand: 0 }], 'opcode is from 1 to 15, not 0'],
  [[{ opcode: 16, operand: 0 }], 'opcode is from 1 to 15, not 16'],
  [[{ opcode: 1, operand: 4096 }], 'not 4096'],
  [[{ opcode: 1, operand: 0.5 }], 'not 0.5'],
])('refuses to encode what no packet holds (%#)', (list, message) => {
  expect(() => encodePacket(list)).toThrow(message)
})
