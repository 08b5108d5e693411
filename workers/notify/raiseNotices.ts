import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { Watch } from './watches.js'

/** Gives a notice to each subject that has none standing, and ends those whose subject has stayed away. */
export async function raiseNotices(tx: Db, { kind, found, calmSeconds, isOver = sql`false` }: Watch): Promise<void> {
  const isStanding = sql`notices.kind = ${kind} and ended_at is null`
  // Left to the conflict, a known subject would use up an id at every look. That is for two rows with one subject.
  await sql`
    insert into notices (kind, subject, details)
    select ${kind}, subject, details from (select *, row_number() over () as place from (${found}) as listed) as found
    where not exists (select from notices where ${isStanding} and notices.subject = found.subject)
    order by place on conflict do nothing`.execute(tx)
  if (calmSeconds === undefined) return

  await sql`
    update notices set absent_since = case when is_found then null else now() end
    from (
      select id, found.subject is not null as is_found
      from notices left join (${found}) as found using (subject) where ${isStanding}
    ) as seen
    where seen.id = notices.id and is_found = (absent_since is not null)`.execute(tx)
  await sql`
    update notices set ended_at = now()
    where ${isStanding} and absent_since is not null
      and (absent_since <= now() - make_interval(secs => ${calmSeconds}) or ${isOver})`.execute(tx)
}
