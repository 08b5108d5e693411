import { type Hex, keccak256, stringToHex } from 'viem'

/** A well-known key, for local chains only. None is one of anvil's ten accounts, which are left to the user. */
export function devKey(name: string): Hex {
  return keccak256(stringToHex(`potkeeper.dev.${name}`))
}

/** anvil's and Hardhat's id, and that of Ganache and `geth --dev`. */
export function isLocalChain(chainId: number): boolean {
  return chainId === 31337 || chainId === 1337
}
