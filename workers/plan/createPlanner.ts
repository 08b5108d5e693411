import { sql } from 'kysely'
import { readSyncStatus } from '../../db/readSyncStatus.js'
import type { Duty } from '../duty.js'
import { restingAmong } from '../dutyRecords.js'
import type { ChainTime } from './moveDuty.js'
import { type OpeningPlanner, planOpenings } from './planOpenings.js'
import { planPayments } from './planPayments.js'
import { planWaits, type WaitPlanner } from './planWaits.js'

/**
 * Returns what lists the duties that are due now. It keeps no record of its own, so whatever the queue loses is
 * planned again. While the read models are behind it plans nothing, as what they show is the past.
 */
export function createPlanner(planner: WaitPlanner & OpeningPlanner): () => Promise<Duty[]> {
  const { db } = planner
  const waits = planWaits(planner)

  async function chainTime(): Promise<ChainTime> {
    return db
      .selectFrom('chain')
      .select([
        sql<bigint>`head_timestamp`.as('head'),
        sql<bigint>`head_timestamp + floor(extract(epoch from now() - head_seen_at))::bigint`.as('next'),
      ])
      .executeTakeFirstOrThrow()
  }

  return async () => {
    if ((await readSyncStatus(db))?.notReady !== null) return []
    const time = await chainTime()
    const moves = [...(await waits(time)), ...(await planOpenings(planner, time))]
    const resting = await restingAmong(db, moves)
    return [...moves.filter(({ id }) => !resting.has(id)), ...(await planPayments(db))]
  }
}
