import { createHash } from 'node:crypto'

/** A generator that depends on its seed alone. */
export function seededRandom(seed) {
  let counter = 0
  const bytes = () => createHash('sha256').update(`${seed}/${counter++}`).digest()
  const fraction = () => bytes().readUInt32BE() / 2 ** 32
  const below = (limit) => Math.floor(fraction() * limit)
  return {
    fraction,
    below,
    chance: (probability) => fraction() < probability,
    pick: (items) => items[below(items.length)],
    word: () => `0x${bytes().toString('hex')}`,
  }
}
