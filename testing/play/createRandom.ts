import { createHash } from 'node:crypto'
import type { Hex } from 'viem'

export type Random = {
  bytes(size: number): Hex
  /** A whole number from 0 up to, and not including, `limit`. */
  below(limit: number): number
  oneIn(odds: number): boolean
  /** `choices` is not empty. */
  pick<T>(choices: readonly T[]): T
  /** Up to `count` of the items, in a random order. */
  sample<T>(items: readonly T[], count?: number): T[]
}

/** Choices that depend on the seed alone. */
export function createRandom(seed: string): Random {
  let draws = 0
  let digits = ''
  function take(count: number): string {
    while (digits.length < count) digits += createHash('sha512').update(`${seed}/${draws++}`).digest('hex')
    const taken = digits.slice(0, count)
    digits = digits.slice(count)
    return taken
  }
  const below = (limit: number): number => Number.parseInt(take(10), 16) % limit
  return {
    bytes: (size) => `0x${take(2 * size)}`,
    below,
    oneIn: (odds) => below(odds) === 0,
    pick: <T>(choices: readonly T[]) => choices[below(choices.length)] as T,
    sample(items, count = items.length) {
      const left = [...items]
      return items.slice(0, count).flatMap(() => left.splice(below(left.length), 1))
    },
  }
}
