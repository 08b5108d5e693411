import { createHash, randomUUID } from 'node:crypto'
import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { AUDIT_COMMAND } from '../../db/noticeTables.js'
import type { AuditReport } from './audit.js'

const SUBJECTS_NAMED = 3

/**
 * Leaves the result of `potkeeper audit` for the metrics and the webhook. A failure is a new one if the last audit
 * passed, or if other things differ. Their values do not count, as they move with every entry.
 */
export async function recordAudit(db: Db, { block, findings, findingCount }: AuditReport): Promise<void> {
  if (findingCount === 0) {
    await sql`
      insert into audits (subject, checked_at, is_ok) values (${AUDIT_COMMAND}, now(), true)
      on conflict (subject) do update set checked_at = now(), is_ok = true`.execute(db)
    return
  }
  const subjects = [...new Set(findings.map(({ subject }) => subject))]
  const fingerprint = createHash('sha256').update(subjects.toSorted().join()).digest('hex')
  const named = subjects.slice(0, SUBJECTS_NAMED).join(', ') + (subjects.length > SUBJECTS_NAMED ? ' and more' : '')
  const count = `${findingCount} ${findingCount === 1 ? 'difference' : 'differences'}`
  const summary = `The audit found ${count} from the hub at block ${block}, in ${named}.`
  await sql`
    insert into audits as old (subject, checked_at, is_ok, failure_id, failed_at, fingerprint, summary)
    values (${AUDIT_COMMAND}, now(), false, ${randomUUID()}, now(), ${fingerprint}, ${summary})
    on conflict (subject) do update set checked_at = now(), is_ok = false, failed_at = now(),
      fingerprint = excluded.fingerprint, summary = excluded.summary,
      failure_id = case when old.is_ok or old.fingerprint <> excluded.fingerprint
        then excluded.failure_id else old.failure_id end`.execute(db)
}
