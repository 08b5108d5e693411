import { isDeepStrictEqual } from 'node:util'
import { sql } from 'kysely'
import { runStatements } from '../../db/bulkInsert.js'
import type { Db } from '../../db/connect.js'
import { fenced, type Lease } from '../../db/leases.js'
import { notify } from '../../db/notifications.js'
import type { Divergence } from '../../engine/index.js'
import { insertDivergences } from '../insertDivergences.js'
import type { SeatHistory } from './seatHistory.js'

export type Finding = {
  divergence: Divergence
  /** The position that the seat's history was read up to. */
  upTo: bigint
  history: SeatHistory
  reread(tx: Db): Promise<SeatHistory>
}

/** `stale`: a reorg or another engine came between. `known`: it is on record already. */
export type Stored = Divergence | 'stale' | 'known'

/** Gives the place to the divergence of the settlement at `upTo`, if there is one. */
function narrow(tx: Db, { divergence, upTo, history }: Finding): Promise<Divergence | undefined> {
  const { packet = null, instruction = null, opcode = null, operand = null } = divergence
  return tx
    .updateTable('replayDivergences')
    .set({ packet, instruction, opcode, operand })
    .where('position', '=', upTo)
    .where('kind', '=', 'SETTLEMENT')
    .where('seat', '=', history.seat)
    .where('resolvedAt', 'is', null)
    .returningAll()
    .executeTakeFirst()
}

async function insert(tx: Db, { divergence }: Finding): Promise<Stored> {
  const isIt = sql<boolean>`position = ${divergence.position} and kind = 'PREVIEW'`
  const old = await tx.selectFrom('replayDivergences').selectAll().where(isIt).executeTakeFirst()
  const isSame = old?.engineBuild === divergence.engineBuild && old.instruction === divergence.instruction
  if (isSame && !old.resolvedAt) return 'known'
  await tx.deleteFrom('replayDivergences').where(isIt).execute()
  await runStatements(tx, [insertDivergences([divergence])])
  await tx.updateTable('replays').set({ status: 'DIVERGED' }).where('lobbyId', '=', divergence.lobbyId).execute()
  return divergence
}

/** Records what a preview found. The replay and every cut of the log take the cursor's lock too, so none overlaps this. */
export function storeFinding(db: Db, lease: Lease, finding: Finding): Promise<Stored> {
  const { divergence, upTo, history, reread } = finding
  return fenced(db, lease, async (tx) => {
    const cursors = tx.selectFrom('cursors').selectAll().where('name', '=', 'replay')
    const { position, rewindTo } = await cursors.forUpdate().executeTakeFirstOrThrow()
    const verdicts = tx.selectFrom('replays').select('engineBuild').where('lobbyId', '=', divergence.lobbyId)
    const isReplayed = (await verdicts.executeTakeFirst())?.engineBuild === divergence.engineBuild
    if (rewindTo !== null || position < upTo || !isReplayed) return 'stale'
    if (!isDeepStrictEqual(await reread(tx), history)) return 'stale'

    const stored = (await narrow(tx, finding)) ?? (await insert(tx, finding))
    if (stored === 'known') return stored
    // A refold that has read the record without this row must read it again.
    await tx.updateTable('cursors').set({ revision: sql`revision + 1` }).where('name', '=', 'replay').execute()
    await notify(tx, 'replay')
    return stored
  })
}
