import { sql } from 'kysely'
import { zeroAddress } from 'viem'
import type { Db } from '../../db/connect.js'
import { inLastDay } from '../../db/readKeeperStatus.js'
import { type Spending, tryCharge } from '../policy/budgets.js'
import type { PricedCall } from './priceCalls.js'

async function readSpending(db: Db, lobbyIds: readonly string[]): Promise<Spending> {
  const { rows } = await sql<{ id: string; cost: bigint }>`
    select lobby_id::text as id, sum(cost) as cost from duty_attempts
    where lobby_id = any(${lobbyIds}::bigint[]) and transaction_id is not null group by lobby_id`.execute(db)
  const { rows: day } = await sql<Spending['day'][number]>`
    select game, purse, sum(cost) as cost from gas_spend where ${inLastDay} group by game, purse`.execute(db)
  return { lobbies: new Map(rows.map(({ id, cost }) => [id, cost])), day }
}

/** Why each of these calls, taken in order, is over a budget; `undefined` for one that is not. */
export async function checkBudgets(
  db: Db,
  calls: readonly PricedCall[],
  dayBudget: bigint,
): Promise<(string | undefined)[]> {
  if (calls.every(({ errand }) => errand)) return calls.map(({ tooDear }) => tooDear)
  const spending = await readSpending(
    db,
    calls.flatMap(({ duty }) => duty?.lobbyId ?? []),
  )
  return calls.map(({ duty, cost, tooDear, budgets: { lobbyBudget, dayBudget: gameBudget } }) => {
    const { lobbyId = '', game = zeroAddress, purse = 'MOVES' } = duty ?? {}
    return tooDear ?? tryCharge(spending, { lobbyId, game, purse, cost, lobbyBudget, gameBudget }, dayBudget)
  })
}
