import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { AUDIT_COMMAND } from '../../db/noticeTables.js'
import { readSyncStatus } from '../../db/readSyncStatus.js'
import { divergenceKinds } from '../../engine/index.js'
import { type Figure, unixSeconds } from './figure.js'

const leasedRoles = ['indexer', 'replay', 'workers', 'webhook']

/** How far the indexer and the replay have come, and what the replay and the audit have found. */
export async function readSyncFigures(db: Db): Promise<{ isReady: boolean; figures: Figure[] }> {
  const status = await readSyncStatus(db)
  const {
    headBlock,
    indexedBlock,
    headTimestamp,
    logLength = 0n,
    projectedCount = 0n,
    replayedCount = 0n,
  } = status ?? {}
  const unreplayed = await db
    .selectFrom('events')
    .select('timestamp')
    .where('position', '=', replayedCount + 1n)
    .executeTakeFirst()
  const replayLag = unreplayed && headTimestamp ? Math.max(Number(headTimestamp - unreplayed.timestamp), 0) : 0
  const { rows: open } = await sql<{ kind: string; count: bigint }>`
    select kind, count(*) from replay_divergences where resolved_at is null group by kind`.execute(db)
  const leases = await db.selectFrom('leases').select('role').where('expiresAt', '>', sql<Date>`now()`).execute()
  const audit = await db.selectFrom('audits').selectAll().where('subject', '=', AUDIT_COMMAND).executeTakeFirst()

  const figures: Figure[] = [
    ['head_block', 'The newest block that the indexer has seen.', headBlock ?? 0],
    ['indexed_block', 'The block through which the read models are current.', indexedBlock ?? 0],
    ['log_events', 'Events in the verified log.', logLength],
    ['projected_events', 'Events in the read models.', projectedCount],
    ['replayed_events', 'Events that the replay has checked.', replayedCount],
    ['replay_lag_events', 'Events in the log that the replay has yet to check.', logLength - replayedCount],
    ['replay_lag_seconds', 'How much older than the head the first of those events is.', replayLag],
    [
      'divergences',
      'Divergences that no engine has cured.',
      divergenceKinds.map((kind) => [{ kind }, open.find((row) => row.kind === kind)?.count ?? 0]),
    ],
    [
      'role_led',
      '1 if some process holds the lease of this role, and else 0.',
      leasedRoles.map((role) => [{ role }, leases.some((lease) => lease.role === role)]),
    ],
    ['audit_failed', '1 if the last `potkeeper audit` found a difference, and else 0.', audit && !audit.isOk],
    ['audit_checked_seconds', 'When that audit ended, in Unix seconds.', audit && unixSeconds(audit.checkedAt)],
  ]
  return { isReady: status?.notReady === null, figures }
}
