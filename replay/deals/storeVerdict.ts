import { sql } from 'kysely'
import { runStatements } from '../../db/bulkInsert.js'
import type { Db } from '../../db/connect.js'
import type { DeckKeyRow } from '../../db/dealTables.js'
import { fenced, type Lease } from '../../db/leases.js'
import { notify } from '../../db/notifications.js'
import type { Divergence } from '../../engine/index.js'
import { insertDivergences } from '../insertDivergences.js'
import { isProved, type ProvedDeal, proofDifference } from './createProofChecker.js'
import { owesProof } from './writeDeals.js'

export type ProofVerdict = { deal: ProvedDeal; key: DeckKeyRow; isValid: boolean }

/** It returns nothing if the divergence is on record, as after an engine was removed and put back. */
async function recordFailure(tx: Db, deal: ProvedDeal, key: DeckKeyRow): Promise<Divergence | undefined> {
  const { lobbyId, deckPosition: position, deckStep: step } = deal
  const known = tx.selectFrom('replayDivergences').select('kind').where('position', '=', position)
  if (await known.where('kind', '=', 'PROOF').executeTakeFirst()) return undefined
  const anchor = await tx
    .selectFrom('events')
    .innerJoin('replays', 'replays.lobbyId', 'events.lobbyId')
    .select(['seq', 'blockNumber', 'transactionHash', 'name as event', 'engineBuild'])
    .where('events.position', '=', position)
    .executeTakeFirstOrThrow()
  const divergence = { ...anchor, ...proofDifference(deal, key.hash), position, lobbyId, step }
  await runStatements(tx, [insertDivergences([divergence])])
  return divergence
}

/**
 * Gives a verdict to the deal that still has this very proof, if one does, and returns the divergence if it is news.
 *
 * The replay and every cut of the log take the cursor's lock too, so none overlaps this. The cursor's revision stays,
 * or a run of verdicts would keep undoing the replay's batch: the replay reads verdicts only inside its transaction.
 */
export function storeVerdict(
  db: Db,
  lease: Lease,
  { deal: { lobbyId, statement }, key, isValid }: ProofVerdict,
): Promise<Divergence | undefined> {
  return fenced(db, lease, async (tx) => {
    const cursors = tx.selectFrom('cursors').select('rewindTo').where('name', '=', 'replay')
    if ((await cursors.forUpdate().executeTakeFirstOrThrow()).rewindTo !== null) return undefined
    const deal = await tx
      .updateTable('deals')
      .set({ isValid, keyHash: key.hash, triedAt: sql`now()`, problem: null })
      .where('lobbyId', '=', lobbyId)
      .where('statement', '=', statement)
      .returningAll()
      .executeTakeFirst()
    if (!deal || !isProved(deal)) return undefined

    await tx
      .insertInto('deckKeys')
      .values(key)
      .onConflict((known) => known.doNothing())
      .execute()
    const divergence = isValid ? undefined : await recordFailure(tx, deal, key)
    // Even where the status stays, this write is what wakes the lobby's subscriptions.
    await sql`
      update replays set status = case
        when ${!isValid} then 'DIVERGED' when status = 'PENDING' and not ${owesProof} then 'VERIFIED' else status
      end where lobby_id = ${lobbyId}`.execute(tx)
    if (divergence) await notify(tx, 'replay')
    return divergence
  })
}
