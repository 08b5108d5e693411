import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { AUDIT_COMMAND } from '../../db/noticeTables.js'
import { type Balance, describeShortfall, subjectOf } from './checkBalances.js'

/** A shortfall that is back sooner is the same one, so that a token which answers now and then is told of once. */
const CALM_SECONDS = 600

/** Leaves the running check's result for the webhook: these balances are short, and no other. */
export async function recordShortfalls(db: Db, short: readonly Balance[]): Promise<void> {
  const tokens = short.map(subjectOf)
  await sql`
    with mended as (
      update audits set checked_at = now(), is_ok = true
      where subject <> ${AUDIT_COMMAND} and subject <> all(${tokens}::text[])
    )
    insert into audits as old (subject, checked_at, is_ok, failure_id, failed_at, summary)
    select token, now(), false, gen_random_uuid(), now(), summary
    from unnest(${tokens}::text[], ${short.map(describeShortfall)}::text[]) as short (token, summary)
    on conflict (subject) do update set checked_at = now(), is_ok = false, failed_at = now(), summary = excluded.summary,
      failure_id = case when old.is_ok and old.failed_at < now() - make_interval(secs => ${CALM_SECONDS})
        then excluded.failure_id else old.failure_id end`.execute(db)
}
