import { isLocalChain } from '../../chain/isLocalChain.js'
import { defaultPolicy } from '../policy/keeperPolicy.js'
import type { AgentPolicy, Table } from './agent.js'

/** A local chain may mine only on transactions, and would then never confirm anything. */
export const agentDefaults = (chainId: number): AgentPolicy => ({
  maxTables: 8,
  confirmations: isLocalChain(chainId) ? 0 : 3,
  games: undefined,
  maxFeePerGas: defaultPolicy.maxFeePerGas,
  lowBalance: defaultPolicy.lowBalance,
})

export const whyOtherGame = ({ games }: AgentPolicy, { game }: Table): string | undefined =>
  games && !games.includes(game) ? `The game ${game} is not among its games` : undefined
