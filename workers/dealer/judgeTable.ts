import type { Address } from 'viem'
import { leastBond } from '../../engine/index.js'
import type { Judgement, OpenTable, Table } from '../agent/agent.js'
import { whyOtherGame } from '../agent/agentPolicy.js'
import type { DealerPolicy } from './dealerPolicy.js'

function whyNot(policy: DealerPolicy, table: Table, bond: bigint): string | undefined {
  const { dealerSeconds, turnSeconds, dealerPay } = table.config
  const { tokens, minDealerSeconds, maxTurnSeconds } = policy
  const limits = tokens?.[table.lobby.token]
  if (tokens && !limits) return `It has no limits for the token ${table.lobby.token}`
  if (dealerSeconds < minDealerSeconds)
    return `A dealerSeconds of ${dealerSeconds} is under its minDealerSeconds of ${minDealerSeconds}`
  if (turnSeconds > maxTurnSeconds)
    return `A turnSeconds of ${turnSeconds} is over its maxTurnSeconds of ${maxTurnSeconds}`
  if (limits && bond > limits.maxBond) return `A bond of ${bond} is over its maxBond of ${limits.maxBond}`
  if (limits && dealerPay < limits.minPay) return `A dealerPay of ${dealerPay} is under its minPay of ${limits.minPay}`
  return whyOtherGame(policy, table)
}

/** The bond that this dealer would post, or why it would not. `undefined` unless the table waits for its bond. */
export function judgeTable(policy: DealerPolicy, dealer: Address, table: Table): Judgement | undefined {
  const { lobby, config, state } = table
  const isFull = lobby.phase === 'WAITING_FOR_PLAYERS' && state.seats.length === config.seatCount
  if (config.dealer !== dealer || !isFull || state.bond > 0n) return undefined
  const stake = leastBond(state)
  const reason = whyNot(policy, table, stake)
  return reason ? { reason } : { stake }
}

export function whyOverOpenBonds(
  { tokens }: DealerPolicy,
  wanted: OpenTable,
  open: readonly OpenTable[],
): string | undefined {
  const most = tokens?.[wanted.token]?.maxOpenBonds
  const total = open.reduce((sum, { token, stake }) => (token === wanted.token ? sum + stake : sum), wanted.stake)
  return most !== undefined && total > most
    ? `A bond of ${wanted.stake} would pass its maxOpenBonds of ${most}`
    : undefined
}
