import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { fenced, type Lease } from '../../db/leases.js'
import { notify } from '../../db/notifications.js'
import { tailAt } from '../../db/tailAt.js'
import { rewindSquid } from './squid.js'
import { type Listed, type LogPoint, pointBefore, readTails } from './storedLog.js'

/** The point itself, or the last before the tournaments' first event if that is earlier. */
async function withoutTournaments(tx: Db, point: LogPoint | undefined): Promise<LogPoint | undefined> {
  const first = await tx
    .selectFrom('events')
    .select(['position', 'blockNumber'])
    .where('hubEventCount', 'is not', null)
    .orderBy('position')
    .limit(1)
    .executeTakeFirst()
  return first && point && first.position <= point.position ? pointBefore(tx, first.blockNumber) : point
}

/**
 * The one recovery. A single transaction cuts whole blocks off the log, rewinds ingest, and marks how far each reader
 * must go back. With no point it cuts everything.
 *
 * The log goes on with the tournaments that were `found`, or else with those whose listing it keeps. Any others are
 * forgotten with all their events, which may be older than their listing. It returns where it did cut.
 */
export function cutLog(
  db: Db,
  lease: Lease,
  point: LogPoint | undefined,
  found?: Listed,
): Promise<LogPoint | undefined> {
  return fenced(db, lease, async (tx) => {
    const { tournaments: stored } = await readTails(tx)
    const listed = found ?? (stored && point && stored.listing.seq < point.tail.count ? stored : undefined)
    const to = listed?.address === stored?.address ? point : await withoutTournaments(tx, point)
    const position = to?.position ?? 0n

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
    const tournaments = await tailAt(tx, 'tournaments', position)
    await tx
      .updateTable('chain')
      .set({
        logLength: position,
        logDigest: to?.tail.digest ?? null,
        ingestedBlock: to?.block.number ?? null,
        tournaments: listed?.address ?? null,
        tournamentsListingSeq: listed?.listing.seq ?? null,
        tournamentsListingDigest: listed?.listing.digest ?? null,
        tournamentsCount: tournaments?.tail.count ?? 0n,
        tournamentsDigest: tournaments?.tail.digest ?? null,
      })
      .execute()
    await notify(tx, 'log')
    return to
  })
}
