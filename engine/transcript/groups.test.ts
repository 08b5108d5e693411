import fc from 'fast-check'
import { expect, it } from 'vitest'
import { bundleGroups, groupInstructions } from './groups.js'
import { decodePacket } from './packet.js'

const grammar = { 2: { limit: 3 }, 3: { limit: 2, absorbs: 4 } }
const parse = (text) => [...text].map((digit, operand) => ({ opcode: Number(digit), operand }))
const show = (group) => group.map(({ opcode }) => opcode).join('')

it.each([
  ['111', '1 1 1'],
  ['2222122', '222 2 1 22'],
  ['33344', '33 34 4'],
  ['334', '334'],
  ['4324', '4 3 2 4'],
])('cuts %s into %s', (text, groups) => {
  expect(groupInstructions(parse(text), grammar).map(show).join(' ')).toBe(groups)
})

it.each([
  ['1 22 34 4', '122344'],
  ['22 2', '22 2'],
  ['222 2', '2222'],
  ['3 4', '3 4'],
  ['222 222 222 222 1 222', '2222222222221 222'],
])('bundles %s as %s', (groups, packets) => {
  expect(bundleGroups(groups.split(' ').map(parse), grammar).map(decodePacket).map(show).join(' ')).toBe(packets)
})

it('never changes what is dispatched, in any grammar, and starts no packet that it could do without', () => {
  const opcode = fc.integer({ min: 1, max: 4 })
  const rule = fc.record({ limit: fc.integer({ min: 1, max: 8 }), absorbs: opcode }, { requiredKeys: ['limit'] })
  const phrases = fc.array(fc.array(fc.record({ opcode, operand: fc.nat(4095) })), { maxLength: 12 })
  const property = fc.property(fc.record({ 1: rule, 2: rule, 3: rule }), phrases, (rules, lists) => {
    const meant = lists.flatMap((list) => groupInstructions(list, rules))
    const packets = bundleGroups(meant, rules).map((packet) => groupInstructions(decodePacket(packet), rules))
    expect(packets.flat()).toEqual(meant)
    for (const [index, [next]] of packets.slice(1).entries()) {
      const joined = [...packets[index].flat(), ...next]
      if (joined.length <= 15) expect(groupInstructions(joined, rules)).not.toEqual([...packets[index], next])
    }
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

it.each(['', '11', '2222', '43'])('refuses "%s", which is not one group', (text) => {
  expect(() => bundleGroups([parse('1'), parse(text)], grammar)).toThrow('Group 1 would not be dispatched as one.')
})
