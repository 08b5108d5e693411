import type { Hex } from 'viem'
import { encodePacket, type Instruction, instructionsPerPacket } from './packet.js'

/** By opcode: how many neighbours of it make one group, and which other opcode such a group takes one of. Absent: 1, and none. */
export type Grammar = Readonly<Record<number, { limit: number; absorbs?: number }>>

/** Instructions that are dispatched together. */
export type Group = readonly Instruction[]

/** Cuts a packet's instructions into groups, in order. */
export function groupInstructions(instructions: readonly Instruction[], grammar: Grammar): Group[] {
  const groups: Group[] = []
  for (let start = 0, first = instructions[0]; first; first = instructions[start]) {
    const { limit = 1, absorbs } = grammar[first.opcode] ?? {}
    let end = start + 1
    while (end - start < limit && instructions[end]?.opcode === first.opcode) end++
    if (absorbs !== undefined && instructions[end]?.opcode === absorbs) end++
    groups.push(instructions.slice(start, end))
    start = end
  }
  return groups
}

/**
 * Packs groups into as few packets as keep each one dispatched as it is: whole, and apart from its neighbours.
 *
 * @example
 * const [thisRound, nextRound] = bundleGroups([[buyAxe], [potion]], grammar) // in one packet, they would merge
 */
export function bundleGroups(groups: readonly Group[], grammar: Grammar): Hex[] {
  const packets: Instruction[][] = []
  for (const [index, group] of groups.entries()) {
    if (groupInstructions(group, grammar).length !== 1)
      throw new RangeError(`Group ${index} would not be dispatched as one.`)
    const [open, last = []] = [packets.at(-1), groups[index - 1]]
    const staysApart = groupInstructions([...last, ...group], grammar)[0]?.length === last.length
    if (open && staysApart && open.length + group.length <= instructionsPerPacket) open.push(...group)
    else packets.push([...group])
  }
  return packets.map(encodePacket)
}
