import { type Address, getContractAddress, keccak256, stringToHex } from 'viem'

export const MAX_SEATS = 64

const names = new Map<string, string>()

function named(name: string): Address {
  const address: Address = `0x${keccak256(stringToHex(`potkeeper.testing.${name}`)).slice(-40)}`
  names.set(address, name)
  return address
}

const firstNames = ['alice', 'bob', 'carol', 'dave', 'erin', 'frank']
const deployer = named('deployer')

/** Everyone in the suite's matches. The host opens lobbies without playing, and the stranger never has a stake. */
export const cast = {
  players: Array.from({ length: MAX_SEATS }, (_, index) => named(firstNames[index] ?? `player${index + 1}`)),
  host: named('host'),
  stranger: named('stranger'),
  dealer: named('dealer'),
  provider: named('provider'),
  token: named('token'),
  deployer,
  /** The deployer's first contract. */
  hub: getContractAddress({ from: deployer, nonce: 0n }).toLowerCase() as Address,
}

/** Puts names in place of the cast's addresses, padded or not. */
export function withNames(text: string): string {
  return text.replace(/0x(?:0{24})?([0-9a-f]{40})\b/gi, (hex, digits) => names.get(`0x${digits.toLowerCase()}`) ?? hex)
}
