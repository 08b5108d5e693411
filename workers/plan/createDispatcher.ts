import { randomUUID } from 'node:crypto'
import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { Lane, QueueName } from '../../db/keeperTables.js'
import type { Lease } from '../../db/leases.js'
import { type BullQueue, orGiveUp } from '../createQueue.js'
import { asRows } from '../record/asRows.js'
import { inTurn } from '../record/inTurn.js'
import { mayMove } from './mayMove.js'

export const PROBES_PER_SECOND = 10
/** No more payments are queued while this many are unmined. */
export const PAYMENTS_IN_FLIGHT = 200

/** A queue that is paused, or has no worker, fills to `maxJobs` and no further. */
const lanes: Record<Lane, { queue: QueueName; dutiesPerJob: number; maxJobs: number }> = {
  MOVE: { queue: 'moves', dutiesPerJob: 40, maxJobs: 32 },
  PAYMENT: { queue: 'payments', dutiesPerJob: 100, maxJobs: 2 },
  PROBE: { queue: 'moves', dutiesPerJob: PROBES_PER_SECOND, maxJobs: 4 },
}

/** Payments leave room in every block. */
const isReady = (lane: Lane) => sql<boolean>`
  lane = ${lane} and closed_at is null and retry_at <= now() and status <> 'SENT' and task is not null and ${
    lane === 'PAYMENT'
      ? sql`(select count(*) from keeper_transactions sent join duty_attempts on transaction_id = sent.id
          where sent.status = 'PENDING' and is_payment and not is_released) < ${PAYMENTS_IN_FLIGHT}`
      : mayMove
  }`

const order: Record<Lane, string> = {
  MOVE: 'amount desc, number',
  PAYMENT: "status = 'OVER_BUDGET', rank, amount desc, number",
  PROBE: 'retry_at, number',
}

export type Dispatcher = { db: Db; lease: Lease; queues: Record<QueueName, BullQueue> }

/**
 * Returns what puts the duties that are ready on the queues. A duty is ready unless a job that still exists holds it,
 * so whatever a queue loses is put there again.
 */
export function createDispatcher({ db, lease, queues }: Dispatcher): () => Promise<void> {
  let probedAt = 0

  async function dispatch(lane: Lane): Promise<void> {
    const { dutiesPerJob, maxJobs } = lanes[lane]
    const { queue } = queues[lanes[lane].queue]
    const ready = db.selectFrom('duties').select('id').where(isReady(lane))
    if (!(await ready.limit(1).executeTakeFirst())) return

    const jobIds = await orGiveUp(queue.getRanges(['waiting', 'active'], 0, -1))
    const room = Math.min(maxJobs - jobIds.length, lane === 'PROBE' ? 1 : maxJobs)
    if (room <= 0) return
    const duties = await ready
      .where(sql<boolean>`(job_id is null or job_id <> all(${jobIds}::text[]))`)
      .select('kind')
      .orderBy(sql.raw(order[lane]))
      .limit(room * dutiesPerJob)
      .execute()
    if (duties.length === 0) return

    const jobs = Array.from({ length: Math.ceil(duties.length / dutiesPerJob) }, (_, index) => {
      const held = duties.slice(index * dutiesPerJob, (index + 1) * dutiesPerJob)
      const name = `${held.length} ${[...new Set(held.map(({ kind }) => kind))].join(', ')}`
      return { name, data: { dutyIds: held.map(({ id }) => id) }, opts: { jobId: randomUUID() } }
    })
    const rows = jobs.flatMap(({ data, opts }) => data.dutyIds.map((duty) => ({ duty, job: opts.jobId })))
    const assign = sql`
      update duties set job_id = job from ${asRows(rows, 'held', { duty: 'text', job: 'text' })}
      where id = duty and id = any(${duties.map(({ id }) => id)}::text[])`
    await inTurn(db, (tx) => assign.execute(tx), lease)
    if (lane === 'PROBE') probedAt = Date.now()
    await orGiveUp(queue.addBulk(jobs))
  }

  return async () => {
    await dispatch('MOVE')
    await dispatch('PAYMENT')
    if (Date.now() - probedAt >= 1000) await dispatch('PROBE')
  }
}
