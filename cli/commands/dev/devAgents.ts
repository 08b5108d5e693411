import type { Address } from 'viem'
import { AGENT_TOKENS } from '../../../devnet/fundAgents.js'
import type { Config } from '../../config/loadConfig.js'

const MAX_TABLES = 10
const MAX_STAKE = AGENT_TOKENS / 100n

/** The dealer and the House of `dev`, whose chain has a block every second. The config's own are for the user's chain. */
export const devAgents = (token: Address): Pick<Config, 'dealer' | 'house'> => ({
  dealer: {
    tokens: { [token]: { maxBond: MAX_STAKE, maxOpenBonds: MAX_STAKE * BigInt(MAX_TABLES), minPay: 0n } },
    maxTables: MAX_TABLES,
    confirmations: 1,
  },
  house: {
    tokens: { [token]: { maxStake: MAX_STAKE, maxTables: MAX_TABLES } },
    maxTables: MAX_TABLES,
    invitedOnly: true,
  },
})
