import { sql } from 'kysely'
import type { DutyRow } from './keeperTables.js'

/**
 * The duties that need an operator's look. A refusal is no failure if it was of a probe, or if the duty has closed
 * since, as it does when a player acts first.
 *
 * `offset 0` keeps a caller's order and limit out, which would tempt the planner to walk the whole record for them.
 */
export const failingDuties = sql<DutyRow>`
  select * from duties
  where closed_at is null and status in ('FAILED', 'REFUSED') and (status = 'FAILED' or lane <> 'PROBE')
  union all
  select * from duties where status = 'FAILED' and closed_at > now() - interval '24 hours'
  offset 0`
