import type { Address } from 'viem'
import { privateKeyToAddress } from 'viem/accounts'
import { devKey } from '../devKeys.js'

const addressOf = (name: string): Address => privateKeyToAddress(devKey(name)).toLowerCase() as Address

/** The accounts of the dealer and the House that `dev` runs. */
export const [devDealer, devHouse] = [addressOf('dealer'), addressOf('house')]
