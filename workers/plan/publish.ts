import { sql } from 'kysely'
import { fenced } from '../../db/leases.js'
import { orGiveUp, queueNames } from '../createQueue.js'
import type { Policies } from '../policy/policyOf.js'
import type { LastLook } from './chainTime.js'
import type { Dispatcher } from './createDispatcher.js'

// What the planner writes down for `status`, the API, the metrics and its successor.

const now = sql<Date>`now()`

export async function publishSelf(
  { db, lease, policy: { dayBudget, lowBalance } }: Dispatcher & Policies,
  look: LastLook | undefined,
  holding: string | null,
): Promise<void> {
  const seen = look && { headTimestamp: look.head, headSeenAt: look.seenAt, resumedAt: look.resumedAt }
  const self = { seenAt: now, holding, dayBudget, lowBalance, ...seen }
  await fenced(db, lease, (tx) =>
    tx
      .insertInto('keeper')
      .values(self)
      .onConflict((row) => row.column('singleton').doUpdateSet(self))
      .execute(),
  )
}

export async function publishQueues({ db, queues }: Dispatcher): Promise<void> {
  for (const name of queueNames) {
    const { queue } = queues[name]
    const [{ waiting = 0, active = 0, failed = 0 }, paused] = await orGiveUp(
      Promise.all([queue.getJobCounts('waiting', 'active', 'failed'), queue.isPaused()]),
    )
    const depth = { name, waiting, active, failed, paused, countedAt: now }
    await db
      .insertInto('keeperQueues')
      .values(depth)
      .onConflict((row) => row.column('name').doUpdateSet(depth))
      .execute()
  }
}
