import { randomUUID } from 'node:crypto'
import { sql } from 'kysely'
import type { HubIdentity } from '../../db/bindDatabase.js'
import type { Db } from '../../db/connect.js'
import type { NoticeDetails } from '../../db/noticeTables.js'
import { formatMessage } from './formatMessage.js'
import type { Watch } from './watches.js'

const MAX_NOTICES_LISTED = 100
const MAX_GAP_SECONDS = 300

/** The messages of one kind in the last hour. */
export type Recent = { count: number; secondsSinceLast: number | null; isUndelivered: boolean }

/**
 * The gap between two messages of a kind doubles with each, so one notice goes at once and a flood is gathered. None
 * is added behind one that is undelivered, but that holds for the hour only: a receiver may refuse one body for ever.
 */
export function mayCompose({ count, secondsSinceLast, isUndelivered }: Recent): boolean {
  return secondsSinceLast === null || (!isUndelivered && secondsSinceLast >= Math.min(2 ** count, MAX_GAP_SECONDS))
}

/** Puts all the untold notices of a kind in one message of the outbox, if it is time. Only the leader raises any. */
export async function composeMessage(tx: Db, { chainId, hub }: HubIdentity, watch: Watch): Promise<void> {
  const { kind } = watch
  const { rows: recent } = await sql<Recent>`
    select count(*)::int, extract(epoch from now() - max(created_at))::float8 as seconds_since_last,
      bool_or(delivered_at is null) is true as is_undelivered
    from webhook_messages where kind = ${kind} and created_at > now() - interval '1 hour'`.execute(tx)
  if (!recent.every(mayCompose)) return

  const isUntold = sql`kind = ${kind} and message_id is null`
  const { rows } = await sql<{ details: NoticeDetails; count: number }>`
    select details, (select count(*)::int from notices where ${isUntold}) as count
    from notices where ${isUntold} order by id limit ${MAX_NOTICES_LISTED}`.execute(tx)
  if (!rows[0]) return
  const id = randomUUID()
  const notices = rows.map(({ details }) => details)
  const body = formatMessage({ id, chainId, hub, watch, count: rows[0].count, notices })
  await tx.insertInto('webhookMessages').values({ id, kind, body }).execute()
  await sql`update notices set message_id = ${id} where ${isUntold}`.execute(tx)
}
