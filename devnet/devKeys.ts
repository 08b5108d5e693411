import { type Hex, keccak256, stringToHex } from 'viem'

/** A well-known key, for local chains only. None is one of anvil's ten accounts, which are left to the user. */
export function devKey(name: string): Hex {
  return keccak256(stringToHex(`potkeeper.dev.${name}`))
}
