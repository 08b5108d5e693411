import { type Hex, keccak256 } from 'viem'

const wordCount = 2n ** 256n

/** An unbiased ticket below the pot. A word from the last, incomplete run of tickets is hashed again. */
export function drawTicket(randomness: Hex, pot: bigint): bigint {
  const limit = wordCount - (wordCount % pot)
  let word = randomness
  while (BigInt(word) >= limit) word = keccak256(word)
  return BigInt(word) % pot
}
