import { type Address, getContractAddress } from 'viem'

/** `Profiles` is the first contract that `Tournaments` creates, and a contract's nonces start at 1. */
export function profilesAddressOf(tournaments: Address): Address {
  return getContractAddress({ from: tournaments, nonce: 1n }).toLowerCase() as Address
}
