import type { Hex } from 'viem'
import { type Grammar, groupInstructions } from '../../transcript/groups.js'
import { decodePacket, type Instruction } from '../../transcript/packet.js'
import { type DelveStat, delveStats } from './adventurer.js'
import { isItem, itemCount } from './items.js'

export const delveOpcodes = {
  EXPLORE: 1,
  ATTACK: 2,
  FLEE: 3,
  UPGRADE: 4,
  EQUIP: 5,
  DROP: 6,
  BUY: 7,
  POTION: 8,
  SURRENDER: 9,
} as const

export const attackPolicies = ['ALLOW_KILL', 'STOP_BEFORE_CERTAIN_KILL', 'STOP_BEFORE_POSSIBLE_KILL'] as const
export type AttackPolicy = (typeof attackPolicies)[number]

export const WEAR = 128

export const delveGrammar: Grammar = {
  4: { limit: 8 },
  5: { limit: 4 },
  6: { limit: 4 },
  7: { limit: 6, absorbs: 8 },
}

export function isDelveInstruction({ opcode, operand }: Instruction): boolean {
  switch (opcode) {
    case delveOpcodes.EXPLORE:
      return operand >= 1 && operand <= 4
    case delveOpcodes.ATTACK:
      return (operand & 3) < attackPolicies.length && operand >> 2 >= 1 && operand >> 2 <= 6
    case delveOpcodes.FLEE:
      return operand >= 1 && operand <= 3
    case delveOpcodes.UPGRADE:
      return operand < delveStats.length
    case delveOpcodes.EQUIP:
    case delveOpcodes.DROP:
      return isItem(operand)
    case delveOpcodes.BUY:
      return isItem(operand & ~WEAR)
    case delveOpcodes.POTION:
      return operand >= 1 && operand <= 31
    default:
      return opcode === delveOpcodes.SURRENDER && operand === 0
  }
}

function upTo(most: number, name: string, value: number): number {
  if (Number.isInteger(value) && value >= 1 && value <= most) return value
  throw new RangeError(`${name} is ${value}. Use a whole number from 1 to ${most}.`)
}

function oneOf(choices: readonly string[], name: string, value: string): number {
  const wanted = String(value).trim().toLowerCase()
  const index = choices.findIndex((choice) => choice.toLowerCase() === wanted)
  if (index < 0) throw new RangeError(`${name} is ${value}. Use one of ${choices.join(', ')}.`)
  return index
}

const make = (name: keyof typeof delveOpcodes, operand: number): Instruction => ({
  opcode: delveOpcodes[name],
  operand,
})

/**
 * Delve's instructions. Each throws for an operand that would make its packet malformed.
 *
 * @example
 * const { explore, attack, flee } = delveInstructions
 * const packet = encodePacket([explore(4), attack(6), flee(3)])
 */
export const delveInstructions = {
  explore: (steps = 1): Instruction => make('EXPLORE', upTo(4, 'steps', steps)),
  attack: (blows = 1, policy: AttackPolicy = 'ALLOW_KILL'): Instruction =>
    make('ATTACK', upTo(6, 'blows', blows) * 4 + oneOf(attackPolicies, 'policy', policy)),
  flee: (tries = 1): Instruction => make('FLEE', upTo(3, 'tries', tries)),
  upgrade: (stat: DelveStat): Instruction => make('UPGRADE', oneOf(delveStats, 'stat', stat)),
  equip: (item: number): Instruction => make('EQUIP', upTo(itemCount, 'item', item)),
  drop: (item: number): Instruction => make('DROP', upTo(itemCount, 'item', item)),
  buy: (item: number, { wear = false }: { wear?: boolean } = {}): Instruction =>
    make('BUY', upTo(itemCount, 'item', item) + (wear ? WEAR : 0)),
  potion: (count = 1): Instruction => make('POTION', upTo(31, 'count', count)),
  surrender: (): Instruction => make('SURRENDER', 0),
}

/** Such as `ATTACK 6 ALLOW_KILL`, `BUY 13 WEAR` or, for what Delve does not know, `UNKNOWN 12 7`. */
export function describeDelveInstruction(instruction: Instruction): string {
  const { opcode, operand } = instruction
  const name = isDelveInstruction(instruction) && Object.keys(delveOpcodes)[opcode - 1]
  if (!name) return `UNKNOWN ${opcode} ${operand}`
  if (name === 'ATTACK') return `${name} ${operand >> 2} ${attackPolicies[operand & 3]}`
  if (name === 'UPGRADE') return `${name} ${delveStats[operand]}`
  if (name === 'BUY' && operand >= WEAR) return `${name} ${operand - WEAR} WEAR`
  return name === 'SURRENDER' ? name : `${name} ${operand}`
}

/** A packet's groups in words, or `undefined` if it is malformed. */
export function disassembleDelvePacket(packet: Hex): string[][] | undefined {
  const instructions = decodePacket(packet)
  if (!instructions?.every(isDelveInstruction)) return undefined
  return groupInstructions(instructions, delveGrammar).map((group) => group.map(describeDelveInstruction))
}
