import { type Hex, keccak256 } from 'viem'

/**
 * A fair face from 1 to 6: the first byte below 252, mod 6. If no byte is, the word is hashed again.
 *
 * @example
 * rollDie(`0xff07${'00'.repeat(30)}`) // 2
 */
export function rollDie(randomness: Hex): number {
  for (let at = 2; at < randomness.length; at += 2) {
    const byte = Number.parseInt(randomness.slice(at, at + 2), 16)
    if (byte < 252) return (byte % 6) + 1
  }
  return rollDie(keccak256(randomness))
}
