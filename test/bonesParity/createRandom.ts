import { createHash } from 'node:crypto'

/** Random choices that depend on the seed alone. */
export function createRandom(seed) {
  let draws = 0
  const word = () => `0x${createHash('sha256').update(`${seed}/${draws++}`).digest('hex')}`
  const below = (limit) => Number.parseInt(word().slice(2, 14), 16) % limit
  return {
    word,
    below,
    bytes: (size) =>
      `0x${word()
        .slice(2)
        .repeat(4)
        .slice(0, size * 2)}`,
    pick: (choices) => choices[below(choices.length)],
  }
}
