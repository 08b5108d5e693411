import { keccak256 } from 'viem'
import { describe, expect, it } from 'vitest'
import { rollDie } from './dice.js'

const word = (...bytes) => `0x${Buffer.from(bytes).toString('hex').padEnd(64, '0')}`

describe('rollDie', () => {
  it('gives each face to exactly 42 of the 252 usable bytes', () => {
    const counts = {}
    for (let byte = 0; byte < 252; byte++) {
      const face = rollDie(word(byte))
      counts[face] = (counts[face] ?? 0) + 1
    }
    expect(counts).toEqual({ 1: 42, 2: 42, 3: 42, 4: 42, 5: 42, 6: 42 })
  })

  it('passes over bytes from 252 up, as far as the last byte', () => {
    expect(rollDie(word(251, 0))).toBe(6)
    expect(rollDie(word(252, 253, 254, 255, 9))).toBe(4)
    expect(rollDie(word(...Array(31).fill(255), 4))).toBe(5)
  })

  it('hashes a word that has no usable byte', () => {
    for (const byte of [252, 253, 254, 255]) {
      const unusable = word(...Array(32).fill(byte))
      expect(rollDie(unusable)).toBe(rollDie(keccak256(unusable)))
    }
  })
})
