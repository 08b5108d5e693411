import { sql } from 'kysely'
import { readSyncStatus } from '../../db/readSyncStatus.js'
import type { Duty } from '../duty.js'
import { restingAmong } from '../dutyRecords.js'
import { createProber } from './createProber.js'
import { type IdleLobby, type IdleLobbyLoader, loadIdleLobbies } from './loadIdleLobbies.js'
import type { ChainTime } from './moveDuty.js'
import { planOpenings } from './planOpenings.js'
import { planPayments } from './planPayments.js'
import { planWaits, type WaitPlanner } from './planWaits.js'

export type Plan = {
  /** What to try now. */
  duties: Duty[]
  /** Every move that is due, even if it is in backoff. */
  moves: Duty[]
  idle: IdleLobby[]
  time: ChainTime
}

/**
 * Returns what lists the duties that are due now. It keeps no record of its own, so whatever the queue loses is
 * planned again. While the read models are behind it plans nothing, as what they show is the past.
 */
export function createPlanner(planner: WaitPlanner & IdleLobbyLoader): () => Promise<Plan | undefined> {
  const { db } = planner
  const waits = planWaits(planner)
  const probes = createProber(db)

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
    if ((await readSyncStatus(db))?.notReady !== null) return undefined
    const time = await chainTime()
    const idle = await loadIdleLobbies(planner)
    const moves = [...(await waits(time)), ...planOpenings(idle, time)]
    const resting = await restingAmong(db, moves)
    const ready = moves.filter(({ id }) => !resting.has(id))
    const busy = new Set(ready.map(({ lobbyId }) => lobbyId))
    const unattended = idle.filter(({ lobby, policy }) => policy.probe.length > 0 && !busy.has(String(lobby.id)))
    return { duties: [...ready, ...(await probes(unattended, time)), ...(await planPayments(db))], moves, idle, time }
  }
}
