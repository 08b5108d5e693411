import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { Watch } from './watches.js'

/** Gives a notice to each subject that has none standing, and ends those whose subject has stayed away. */
export async function raiseNotices(tx: Db, { kind, found, calmSeconds, isOver = sql`false` }: Watch): Promise<void> {
  const isStanding = sql`kind = ${kind} and ended_at is null`
  // A full join is never planned as a nested loop, which just after a flood, on stale statistics, would take minutes.
  await sql`
    with changed as materialized (
      select id, subject, details, place
      from (select id, subject, absent_since from notices where ${isStanding}) as standing
        full join (select *, row_number() over () as place from (${found}) as listed) as found using (subject)
      where id is null or (place is null) = (absent_since is null)
    ), raised as (
      insert into notices (kind, subject, details)
      select ${kind}, subject, details from changed where id is null order by place on conflict do nothing
    )
    update notices set absent_since = case when place is null then now() end
    from changed where changed.id = notices.id`.execute(tx)
  if (calmSeconds === undefined) return
  await sql`
    update notices set ended_at = now()
    where ${isStanding} and absent_since is not null
      and (absent_since <= now() - make_interval(secs => ${calmSeconds}) or ${isOver})`.execute(tx)
}
