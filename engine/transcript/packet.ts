import type { Hex } from 'viem'
import { readWord } from './wordBytes.js'

/** Sixteen bits: an opcode from 1 to 15, and an operand below 4,096. */
export type Instruction = { opcode: number; operand: number }

export const instructionsPerPacket = 15

const isWithin = (value: number, least: number, most: number): boolean =>
  Number.isInteger(value) && value >= least && value <= most

/**
 * One to fifteen instructions as a 256-bit word.
 *
 * @example
 * const packet = encodePacket([{ opcode: 1, operand: 4 }, { opcode: 9, operand: 0 }])
 */
export function encodePacket(instructions: readonly Instruction[]): Hex {
  const { length } = instructions
  if (!isWithin(length, 1, instructionsPerPacket))
    throw new RangeError(`A packet holds 1 to 15 instructions, not ${length}.`)
  const slots = instructions.map(({ opcode, operand }) => {
    if (!isWithin(opcode, 1, 15)) throw new RangeError(`An opcode is from 1 to 15, not ${opcode}.`)
    if (!isWithin(operand, 0, 0xfff)) throw new RangeError(`An operand is from 0 to 4095, not ${operand}.`)
    return (operand * 16 + opcode).toString(16).padStart(4, '0')
  })
  return `0x000${(length - 1).toString(16)}${slots.reverse().join('').padStart(60, '0')}`
}

const bytes = new Uint8Array(32)

/** A packet's instructions, or `undefined` if it is malformed whatever its game. */
export function decodePacket(packet: Hex): Instruction[] | undefined {
  if (!readWord(packet, bytes, 0)) return undefined
  const slotAt = (slot: number): number => ((bytes[30 - 2 * slot] ?? 0) << 8) | (bytes[31 - 2 * slot] ?? 0)
  // The version and the reserved bits lie above the count, so either makes it too large.
  const count = slotAt(instructionsPerPacket) + 1
  if (count > instructionsPerPacket) return undefined
  const instructions: Instruction[] = []
  for (let slot = 0; slot < instructionsPerPacket; slot++) {
    const bits = slotAt(slot)
    if (slot < count ? (bits & 15) === 0 : bits !== 0) return undefined
    if (slot < count) instructions.push({ opcode: bits & 15, operand: bits >> 4 })
  }
  return instructions
}
