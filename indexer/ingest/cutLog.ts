import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { fenced, type Lease } from '../../db/leases.js'
import { notify } from '../../db/notifications.js'
import type { ForkPoint } from './findFork.js'
import { rewindSquid } from './squid.js'

/**
 * The one recovery. A single transaction cuts whole blocks off the log, rewinds ingest, and marks how far each reader
 * must go back. With no fork point it cuts everything.
 */
export function cutLog(db: Db, lease: Lease, to: ForkPoint | undefined): Promise<void> {
  const position = to?.position ?? 0n
  return fenced(db, lease, async (tx) => {
    await rewindSquid(tx, to?.block)
    // Even a reader that has stored nothing past the cut may have read past it, so every revision rises.
    await tx
      .updateTable('cursors')
      .set({
        revision: sql`revision + 1`,
        rewindTo: sql`case when position > ${position} then least(rewind_to, ${position}) else rewind_to end`,
      })
      .execute()
    // On the new chain, a listed address may hold another contract.
    for (const table of ['events', 'games', 'tokens'] as const) {
      await tx.deleteFrom(table).where('position', '>', position).execute()
    }
    await tx
      .updateTable('chain')
      .set({ logLength: position, logDigest: to?.tail.digest ?? null, ingestedBlock: to?.block.number ?? null })
      .execute()
    await notify(tx, 'log')
  })
}
