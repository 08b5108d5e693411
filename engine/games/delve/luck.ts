import type { Hex } from 'viem'
import type { Adventurer } from './adventurer.js'

// Seeds stay signed 32-bit integers, which JavaScript keeps in registers. They are the contract's, bit for bit.

export type Luck = { seed: number }

export function mix(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b)
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35)
  return second ^ (second >>> 16)
}

/** A number below `bound`. No bound passes 2^16, so the product is exact. */
export function draw(luck: Luck, bound: number): number {
  luck.seed = (luck.seed + 0x9e3779b9) | 0
  return (((mix(luck.seed) >>> 0) * bound) / 0x1_0000_0000) | 0
}

function fourBytes(entropy: Hex, from: number): number {
  let value = 0
  for (let at = from; at < from + 8; at++) {
    const code = entropy.charCodeAt(at)
    value = (value << 4) | ((code & 15) + (code >> 6) * 9)
  }
  return value
}

export const openingSeed = (entropy: Hex): number => mix((mix(fourBytes(entropy, 2)) + fourBytes(entropy, 10)) | 0)

export function groupSeed(entropy: Hex, { xp, groups, gold, health }: Adventurer): number {
  const first = mix(fourBytes(entropy, 2) ^ ((xp << 16) + groups))
  return mix((first + (fourBytes(entropy, 10) ^ ((gold << 16) + health))) | 0)
}
