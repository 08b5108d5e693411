import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { alignFields } from './alignFields.js'

describe('alignFields', () => {
  it('tells a missing field from null, and a number from its text', () => {
    expect(
      alignFields({ die: null, pot: 1, dice: [4], bag: [] }, { pot: '1', dice: [4, 2], bag: [], constructor: 0 }),
    ).toEqual([
      { path: 'die', engine: 'null', chain: undefined, differs: true },
      { path: 'pot', engine: '1', chain: '"1"', differs: true },
      { path: 'dice.0', engine: '4', chain: '4', differs: false },
      { path: 'dice.1', engine: undefined, chain: '2', differs: true },
      { path: 'bag', engine: '[]', chain: '[]', differs: false },
      { path: 'constructor', engine: undefined, chain: '0', differs: true },
    ])
  })

  it('marks a field if and only if the two sides differ', () => {
    const json = fc.jsonValue({ maxDepth: 3 })
    const marks = fc.property(json, json, (one, other) => {
      const differs = (a, b) => alignFields({ a }, { a: b }).some((field) => field.differs)
      expect(differs(one, structuredClone(one))).toBe(false)
      expect(differs(one, other)).toBe(JSON.stringify(one) !== JSON.stringify(other))
    })
    fc.assert(marks, { seed: 7 })
  })
})
