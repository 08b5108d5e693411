import type { Address } from 'viem'
import { houseStakeUnits } from '../../engine/index.js'
import type { Judgement, OpenTable, Table } from '../agent/agent.js'
import { whyOtherGame } from '../agent/agentPolicy.js'
import type { HousePolicy } from './housePolicy.js'

function whyNot(policy: HousePolicy, table: Table, stake: bigint): string | undefined {
  const { lobby, config, state } = table
  const { tokens, dealers, minTurnSeconds, maxClockSeconds, maxRakeBps } = policy
  const limits = tokens?.[lobby.token]
  if (state.seats.some((seat) => seat.stake !== stake)) return `Not every stake is ${houseStakeUnits} units`
  if (tokens && !limits) return `It has no limits for the token ${lobby.token}`
  if (limits && stake > limits.maxStake) return `A stake of ${stake} is over its maxStake of ${limits.maxStake}`
  if (stake < (limits?.minStake ?? 0n)) return `A stake of ${stake} is under its minStake of ${limits?.minStake}`
  if (dealers && !dealers.includes(config.dealer)) return `The dealer ${config.dealer} is not among its dealers`
  if (config.turnSeconds < minTurnSeconds)
    return `A turnSeconds of ${config.turnSeconds} is under its minTurnSeconds of ${minTurnSeconds}`
  const clock = Math.max(config.turnSeconds, config.dealerSeconds)
  if (clock > maxClockSeconds) return `A clock of ${clock} s is over its maxClockSeconds of ${maxClockSeconds}`
  // The prize bears the fee on the stakes, and on a bond of up to twice as much.
  const rakeBps = 3 * lobby.feeBps + Number((10_000n * config.dealerPay) / (BigInt(config.seatCount) * stake))
  if (rakeBps > maxRakeBps) return `A rake of up to ${rakeBps} bps is over its maxRakeBps of ${maxRakeBps}`
  return whyOtherGame(policy, table)
}

/** What the House would stake, or why it would not. `undefined` unless the last seat is open to it: nobody can then outbid it. */
export function judgeSeat(policy: HousePolicy, house: Address, table: Table): Judgement | undefined {
  const { lobby, config, state } = table
  const isLast = lobby.phase === 'WAITING_FOR_PLAYERS' && state.seats.length === config.seatCount - 1
  if (!isLast || config.dealer === house || state.seats.some(({ player }) => player === house)) return undefined
  const stake = BigInt(houseStakeUnits) * config.unit
  const reason = whyNot(policy, table, stake)
  return reason ? { reason } : { stake }
}

export function whyOverTables(
  { tokens }: HousePolicy,
  wanted: OpenTable,
  open: readonly OpenTable[],
): string | undefined {
  const most = tokens?.[wanted.token]?.maxTables
  const count = open.filter(({ token }) => token === wanted.token).length
  return most !== undefined && count >= most ? `It is at its maxTables of ${most} for that token` : undefined
}
