import { sql } from 'kysely'
import { inLastDay } from './readKeeperStatus.js'

/**
 * For a query on `keeper`. The keeper stops short of its budget, so the sum alone would never show that it is spent:
 * it counts as spent from nine tenths, or while a duty waits for it, for a part of it, or for a game's own.
 */
export const isDayBudgetSpent = sql<boolean>`(
  (select sum(cost) from gas_spend where ${inLastDay}) >= day_budget * 0.9
  or exists (select from duties where closed_at is null and status = 'OVER_BUDGET' and reason like '%dayBudget%')
) is true`
