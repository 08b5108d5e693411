import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { Duty, DutyKind, GameIdentity } from '../duty.js'
import { type Policies, policyOf } from '../policy/policyOf.js'
import { whyLeft } from '../policy/whyLeft.js'

type OpenPayment = GameIdentity & Pick<Duty, 'id' | 'token' | 'amount'> & { kind: DutyKind }

/**
 * Closes the payments that an earlier policy left, and those that this one would leave, so that the planner decides them
 * again. A new budget counts at once.
 */
export async function forgetOldPolicy(tx: Db, policies: Policies): Promise<void> {
  const { rows } = await sql<OpenPayment>`
    select id, kind, token, amount, game as address, rules_id, rules_version
    from duties left join games on games.address = game
    where closed_at is null and lane = 'PAYMENT' and status not in ('LEFT', 'SENT', 'DONE') and task is not null
      and tournament_id is null`.execute(tx)
  const unwanted = rows.filter((row) => whyLeft(row.kind, policyOf(policies, row), row)).map(({ id }) => id)
  await sql`
    update duties set closed_at = now(), status = 'LEFT', retry_at = null
    where closed_at is null and lane = 'PAYMENT' and (status = 'LEFT' or id = any(${unwanted}::text[]))`.execute(tx)
  await sql`update duties set retry_at = now() where closed_at is null and status = 'OVER_BUDGET'`.execute(tx)
}
