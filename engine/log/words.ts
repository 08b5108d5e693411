import type { Address, Hex } from 'viem'

// Readers of ABI-encoded hex, by word number. They slice and do not validate, which makes them ten times as fast as a
// general decoder: use them on data that is known to be well formed, such as a log that continues the digest chain.

const start = (word: number): number => 2 + word * 64

export const wordAt = (data: Hex, word: number): Hex => `0x${data.slice(start(word), start(word + 1))}`

export const addressAt = (data: Hex, word: number): Address => `0x${data.slice(start(word) + 24, start(word + 1))}`

/** For a value below 2^48. */
export const numberAt = (data: Hex, word: number): number =>
  Number.parseInt(data.slice(start(word + 1) - 12, start(word + 1)), 16)

const ZEROS_ABOVE_48_BITS = '0'.repeat(52)

/** Most values are small, and `BigInt` is slow to parse a whole word. */
export function uintAt(data: Hex, word: number): bigint {
  const isSmall = data.slice(start(word), start(word + 1) - 12) === ZEROS_ABOVE_48_BITS
  return BigInt(isSmall ? numberAt(data, word) : wordAt(data, word))
}

export function bytesAt(data: Hex, word: number): Hex {
  const lengthWord = numberAt(data, word) / 32
  const from = start(lengthWord + 1)
  return `0x${data.slice(from, from + numberAt(data, lengthWord) * 2)}`
}

export function addressesAt(data: Hex, word: number): Address[] {
  const lengthWord = numberAt(data, word) / 32
  const length = numberAt(data, lengthWord)
  const addresses: Address[] = []
  for (let i = 1; i <= length; i++) addresses.push(addressAt(data, lengthWord + i))
  return addresses
}
