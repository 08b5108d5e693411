import { setTimeout as sleep } from 'node:timers/promises'
import { sql } from 'kysely'
import type { Logger } from 'pino'
import type { Db } from '../../db/connect.js'
import { followLog, requestRebuild } from '../../db/followLog.js'
import { holdLease, LeaseLost, tryLease } from '../../db/leases.js'
import { showProgress } from '../../db/showProgress.js'
import { createProjection } from './createProjection.js'

export type Rebuild = { db: Db; leaseSeconds: number; log: Logger }

const POLL_MS = 50

/**
 * Refolds every lobby, and returns how many there are. A running indexer does the work, between new events; with
 * none, this takes its place meanwhile. If it is cut short, the next indexer finishes it.
 */
export async function rebuildProjection({ db, leaseSeconds, log }: Rebuild, signal: AbortSignal): Promise<number> {
  const { lobbies, lastId } = await db
    .selectFrom('events')
    .select([sql<number>`count(distinct lobby_id)::int`.as('lobbies'), sql<bigint | null>`max(lobby_id)`.as('lastId')])
    .executeTakeFirstOrThrow()
  const progress = showProgress(log, 'Rebuilding', 'lobbies')
  const role = { db, role: 'indexer', seconds: leaseSeconds, log }

  async function isDone(): Promise<boolean> {
    const { refoldFrom } = await db
      .selectFrom('cursors')
      .select('refoldFrom')
      .where('name', '=', 'projection')
      .executeTakeFirstOrThrow()
    if (refoldFrom !== null) progress(Math.floor((lobbies * Number(refoldFrom)) / (Number(lastId) + 1)), lobbies)
    return refoldFrom === null
  }

  await requestRebuild(db, 'projection')
  while (!(await isDone())) {
    const lease = await tryLease(role)
    if (lease) {
      // New events are left to the indexer: one for a lobby whose row is missing cannot be folded until it is mended.
      const reader = { ...createProjection(db), advance: async () => undefined }
      const step = followLog({ db, lease, reader, batchSize: 1 })
      await holdLease(role, lease, signal, async (_, term) => {
        while (!term.aborted && !(await isDone())) await step()
      }).catch((error) => {
        // Whoever took over goes on with it.
        if (!(error instanceof LeaseLost)) throw error
      })
    }
    await sleep(lease ? 0 : POLL_MS, undefined, { signal })
  }
  return lobbies
}
