import { type Address, type Hex, zeroAddress } from 'viem'
import { privateKeyToAddress } from 'viem/accounts'

export const lowerCase = (address: Address): Address => address.toLowerCase() as Address

/** A contract's way to say "nobody". */
export const orNull = (address: Address): Address | null => (address === zeroAddress ? null : lowerCase(address))

export const addressOf = (key: Hex): Address => lowerCase(privateKeyToAddress(key))
