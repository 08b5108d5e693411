import { type RawBuilder, sql } from 'kysely'
import type { Logger } from 'pino'
import type { Db } from '../../db/connect.js'
import { fenced, type Lease } from '../../db/leases.js'
import { postMessage } from './postMessage.js'

export type Delivery = {
  db: Db
  lease: Lease
  url: string
  timeoutMs?: number
  onAttempt?(outcome: 'delivered' | 'failed'): void
  log: Logger
}

const TIMEOUT_MS = 10_000
/** The time to record an answer that came at the last moment. */
const RECORDING_MS = 5000
const MAX_BACKOFF_MS = 300_000

const inMs = (ms: number): RawBuilder<Date> => sql<Date>`now() + make_interval(secs => ${ms / 1000})`

/** Tries the message that has been due for longest, and says whether there was one. None is ever given up. */
export async function deliverNext(delivery: Delivery): Promise<boolean> {
  const { db, lease, url, timeoutMs = TIMEOUT_MS, onAttempt, log } = delivery
  const next = sql<string>`(
    select id from webhook_messages where delivered_at is null and retry_at <= now() order by retry_at limit 1)`
  // It is put off before it is sent, so that a new leader does not repeat a request that is still under way.
  const message = await fenced(db, lease, (tx) =>
    tx
      .updateTable('webhookMessages')
      .set({ attempts: sql`attempts + 1`, retryAt: inMs(timeoutMs + RECORDING_MS) })
      .where('id', '=', next)
      .returning(['id', 'body', 'attempts'])
      .executeTakeFirst(),
  )
  if (!message) return false

  const { id, body, attempts } = message
  const failure = await postMessage(url, body, timeoutMs)
  onAttempt?.(failure ? 'failed' : 'delivered')
  // Not fenced: what the receiver has taken is delivered, whoever leads by now.
  const update = db.updateTable('webhookMessages').where('id', '=', id)
  if (!failure) {
    await update.set({ deliveredAt: sql`now()`, problem: null }).execute()
    return true
  }
  const waitMs = Math.max(Math.min(500 * 2 ** attempts, MAX_BACKOFF_MS), failure.retryAfterMs)
  await update.set({ problem: failure.problem, retryAt: inMs(waitMs) }).execute()
  log.warn(`The webhook ${failure.problem}. Message ${id} is tried again in ${Math.ceil(waitMs / 1000)} s.`)
  return true
}
