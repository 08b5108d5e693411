import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { Duty } from '../duty.js'
import { actionsForOpenings } from './actionsForOpenings.js'
import type { IdleLobby } from './loadIdleLobbies.js'
import { type ChainTime, moveDuty } from './moveDuty.js'

export const PROBES_PER_SECOND = 10

/** The duty that asks the chain whether a lobby may be started or cancelled yet, for a game whose policy wants that. */
export function probeDuty({ lobby, requestId, policy }: IdleLobby, time: ChainTime): Duty[] {
  const { probe, probeSeconds, startDelaySeconds } = policy
  const settledAt = lobby.changedAt + BigInt(startDelaySeconds)
  const openings = { startAt: settledAt, ...(probe.includes('cancel') && { cancelAt: settledAt }) }
  const actions = actionsForOpenings({ lobby, openings, requestId, startDelaySeconds }, time.next)
  if (!actions.some(({ kind }) => kind === 'start' || kind === 'cancel')) return []
  // Its id does not name the state, so that a stream of entries cannot raise the rate.
  return moveDuty(lobby, time, () => actions).map((duty) => ({ ...duty, id: `lobby-${lobby.id}-probe`, probeSeconds }))
}

/** Returns what plans probes: a few a second in all, for the lobbies that have waited longest for one. */
export function createProber(db: Db): (lobbies: readonly IdleLobby[], time: ChainTime) => Promise<Duty[]> {
  let plannedAt = 0
  return async (lobbies, time) => {
    if (Date.now() - plannedAt < 1000) return []
    const probes = new Map(lobbies.flatMap((lobby) => probeDuty(lobby, time)).map((duty) => [duty.id, duty]))
    if (probes.size === 0) return []
    plannedAt = Date.now()
    const { rows } = await sql<{ id: string }>`
      select id from unnest(${[...probes.keys()]}::text[]) as probe (id) left join duties using (id)
      where retry_at is null or retry_at <= now()
      order by retry_at nulls first limit ${PROBES_PER_SECOND}`.execute(db)
    return rows.flatMap(({ id }) => probes.get(id) ?? [])
  }
}
