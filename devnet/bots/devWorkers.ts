import { addressOf } from '../../chain/addresses.js'
import { devKey } from '../devKeys.js'

/** The accounts of the dealer and the House that `dev` runs. */
export const [devDealer, devHouse] = [addressOf(devKey('dealer')), addressOf(devKey('house'))]
