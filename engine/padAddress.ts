import type { Address, Hex } from 'viem'

/** An address as a lower-case word: the usual claim id, and the subject of a `FORFEIT`. */
export function padAddress(address: Address): Hex {
  return `0x${address.slice(2).toLowerCase().padStart(64, '0')}`
}
