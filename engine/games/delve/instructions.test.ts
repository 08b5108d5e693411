import { zeroHash } from 'viem'
import { expect, it } from 'vitest'
import { encodePacket } from '../../transcript/packet.js'
import {
  delveInstructions,
  describeDelveInstruction,
  disassembleDelvePacket,
  isDelveInstruction,
} from './instructions.js'

const { explore, attack, flee, upgrade, equip, drop, buy, potion, surrender } = delveInstructions

it('builds each instruction, and reads it back in its group', () => {
  const chores = [upgrade(' Wisdom'), equip(5), drop(101), buy(2), buy(13, { wear: true }), potion(31)]
  const packet = encodePacket([...chores, explore(4), attack(6, 'STOP_BEFORE_POSSIBLE_KILL'), flee(), surrender()])
  expect(packet).toBe(`0x0009${'0'.repeat(20)}0009001301a2004101f808d70027065600550034`)
  expect(disassembleDelvePacket(packet)).toEqual([
    ['UPGRADE wisdom'],
    ['EQUIP 5'],
    ['DROP 101'],
    ['BUY 2', 'BUY 13 WEAR', 'POTION 31'],
    ['EXPLORE 4'],
    ['ATTACK 6 STOP_BEFORE_POSSIBLE_KILL'],
    ['FLEE 1'],
    ['SURRENDER'],
  ])
})

it('knows just the operands that the rules list, and has other words for each', () => {
  const operands = (opcode) => Array.from({ length: 4096 }, (_, operand) => ({ opcode, operand }))
  const known = Array.from({ length: 16 }, (_, opcode) => operands(opcode).filter(isDelveInstruction))
  expect(known.map(({ length }) => length)).toEqual([0, 4, 18, 3, 5, 101, 101, 202, 31, 1, 0, 0, 0, 0, 0, 0])
  expect(new Set(known.flat().map(describeDelveInstruction)).size).toBe(known.flat().length)
})

it('does not disassemble what is malformed', () => {
  expect(describeDelveInstruction({ opcode: 1, operand: 5 })).toBe('UNKNOWN 1 5')
  expect(disassembleDelvePacket(encodePacket([explore(), { opcode: 1, operand: 5 }]))).toBeUndefined()
  expect(disassembleDelvePacket(zeroHash)).toBeUndefined()
})

it.each([
  [() => explore(5), 'steps is 5. Use a whole number from 1 to 4.'],
  [() => attack(1.5), 'blows is 1.5'],
  [() => attack(1, 'KILL'), 'policy is KILL. Use one of ALLOW_KILL'],
  [() => upgrade('luck'), 'stat is luck'],
  [() => buy(130), 'item is 130'],
  [() => potion(0), 'count is 0'],
])('refuses an operand that would end the run (%#)', (build, message) => {
  expect(build).toThrow(message)
})
