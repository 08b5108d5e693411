import { sql, type Updateable } from 'kysely'
import type { Head } from '../../chain/blocks.js'
import type { Db } from '../../db/connect.js'
import { fenced, type Lease } from '../../db/leases.js'
import type { ChainTable } from '../../db/tables.js'

/** What ingest tells `/ready` between commits. */
export type Progress = {
  sawHead(head: Head, state: 'current' | 'behind'): Promise<void>
  /** Ingest has failed for long enough that an operator should know. */
  stalled(problem: string): Promise<void>
}

const HEARTBEAT_MS = 5000

export function createProgress(db: Db, lease: Lease): Progress {
  let writtenAt = 0
  const update = (values: Record<string, unknown> & Pick<Updateable<ChainTable>, 'problem'>): Promise<unknown> =>
    fenced(db, lease, (tx) => tx.updateTable('chain').set(values).execute())

  return {
    async sawHead({ number, hash, timestamp }, state) {
      if (state === 'current' && Date.now() - writtenAt < HEARTBEAT_MS) return
      await update({
        headBlock: number,
        headHash: hash,
        headTimestamp: timestamp,
        headSeenAt: sql`case when head_hash = ${hash} then head_seen_at else now() end`,
        checkedAt: sql`now()`,
        // A head alone does not show that logs can be fetched again.
        ...(state === 'current' && { problem: null }),
      })
      writtenAt = Date.now()
    },
    async stalled(problem) {
      writtenAt = 0
      await update({ problem })
    },
  }
}
