import { sql } from 'kysely'
import { zeroAddress } from 'viem'
import type { Db } from '../../db/connect.js'
import { inLastDay } from '../../db/readKeeperStatus.js'
import { isOfTournament } from '../duty.js'
import { type Spending, tryCharge } from '../policy/budgets.js'
import type { PricedCall } from './priceCalls.js'

export type ChargedCall = Pick<PricedCall, 'duty' | 'errand' | 'cost' | 'budgets' | 'tooDear'>

/** These budgets never refill. So the no-op that took a call back is left out, or a fee spike could strand a pot. */
async function spentOn(
  db: Db,
  column: 'lobby_id' | 'tournament_id',
  ids: readonly string[],
): Promise<Map<string, bigint>> {
  if (ids.length === 0) return new Map()
  const { rows } = await sql<{ id: string; cost: bigint }>`
    select ${sql.ref(column)}::text as id, sum(cost) as cost from duty_attempts
    where ${sql.ref(column)} = any(${ids}::bigint[]) and transaction_id is not null and status <> 'MOOT'
    group by 1`.execute(db)
  return new Map(rows.map(({ id, cost }) => [id, cost]))
}

/** A tournament's own call is held to no lobby's budget. */
const chargedLobby = ({ duty }: ChargedCall): string | undefined =>
  duty && !isOfTournament(duty.action) ? duty.lobbyId : undefined

/**
 * Players can make their own skips and forfeits, but not their dice: without those, matches would go to the better seed.
 * And the contract bounds how many calls of its own a tournament needs once it has started.
 */
const seesTournamentThrough = ({ duty }: ChargedCall): boolean =>
  !!duty &&
  (isOfTournament(duty.action)
    ? duty.action.kind !== 'startTournament'
    : ['deliver', 'rearm'].includes(duty.action.kind))

async function readSpending(db: Db, calls: readonly ChargedCall[]): Promise<Spending> {
  const lobbies = await spentOn(
    db,
    'lobby_id',
    calls.flatMap((call) => chargedLobby(call) ?? []),
  )
  const tournaments = await spentOn(
    db,
    'tournament_id',
    calls.flatMap(({ duty }) => duty?.tournamentId ?? []),
  )
  const { rows: day } = await sql<Spending['day'][number]>`
    select game, purse, sum(cost) as cost from gas_spend where ${inLastDay} group by game, purse`.execute(db)
  return { lobbies, tournaments, day }
}

/** Why each of these calls, taken in order, is over a budget; `undefined` for one that is not. */
export async function checkBudgets(
  db: Db,
  calls: readonly ChargedCall[],
  dayBudget: bigint,
): Promise<(string | undefined)[]> {
  if (calls.every(({ errand }) => errand)) return calls.map(({ tooDear }) => tooDear)
  const spending = await readSpending(db, calls)
  return calls.map((call) => {
    const { duty, cost, tooDear, budgets } = call
    const { lobbyBudget, tournamentBudget = 0n, dayBudget: gameBudget } = budgets
    const { tournamentId, game = zeroAddress, purse = 'MOVES' } = duty ?? {}
    const budget = seesTournamentThrough(call) ? undefined : tournamentBudget
    const tournament = tournamentId ? { id: tournamentId, budget } : undefined
    const charge = { lobbyId: chargedLobby(call), tournament, game, purse, cost, lobbyBudget, gameBudget }
    return tooDear ?? tryCharge(spending, charge, dayBudget)
  })
}
