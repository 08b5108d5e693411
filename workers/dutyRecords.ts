import { sql } from 'kysely'
import type { Hex } from 'viem'
import type { Db } from '../db/connect.js'
import type { Duty } from './duty.js'
import type { Outcome } from './perform/performDuty.js'
import { restSeconds } from './restSeconds.js'

/** Stores a duty's result, and when it may be tried again. Returns its failed tries in a row. */
export async function recordOutcome(db: Db, duty: Duty, outcome: Outcome): Promise<number> {
  const { status, action, reason = null, transactionHash = null, gasUsed = 0n, isEarly } = outcome
  const earlier = await db.selectFrom('duties').selectAll().where('id', '=', duty.id).executeTakeFirst()
  // A duty that is done and still due has cost gas for nothing, unless a reorg undid it.
  const isFirstDone = status === 'DONE' && (earlier?.status !== 'DONE' || duty.probeSeconds !== undefined)
  const isRoutine = isFirstDone || isEarly || (status === 'REFUSED' && duty.probeSeconds !== undefined)
  const attempts = isRoutine ? 0 : (earlier?.attempts ?? 0) + 1
  const rest = Math.max(restSeconds(outcome, attempts), status === 'DONE' ? 0 : (duty.probeSeconds ?? 0))
  const timing = {
    attempts,
    retryAt: sql<Date>`now() + make_interval(secs => ${rest})`,
    updatedAt: sql<Date>`now()`,
  }
  const result = {
    kind: action?.kind ?? 'none',
    status,
    reason,
    player: action && 'player' in action ? action.player : null,
    transactionHash: transactionHash ?? earlier?.transactionHash ?? null,
    gasUsed: (earlier?.gasUsed ?? 0n) + gasUsed,
  }
  // If the indexer is slow, a done duty is planned once more and refused. That is no reason to forget it.
  const keepsResult = earlier?.status === 'DONE' && status === 'REFUSED'
  await db
    .insertInto('duties')
    .values({ id: duty.id, lobbyId: BigInt(duty.lobbyId), ...result, ...timing } as never)
    .onConflict((conflict) => conflict.column('id').doUpdateSet(keepsResult ? timing : { ...result, ...timing }))
    .execute()
  return attempts
}

/**
 * The transactions that may still be on their way to do this duty. A live lobby's duty changes its id as more falls
 * due, so for such a duty all the lobby's unconfirmed ones count.
 */
export async function sentFor(db: Db, { id, lobbyId, step }: Duty): Promise<Hex[]> {
  const { rows } = await sql<{ hash: Hex }>`
    select transaction_hash as hash from duties
    where lobby_id = ${lobbyId} and transaction_hash is not null
      and (id = ${id} or (${step !== undefined} and status <> 'DONE'))`.execute(db)
  return rows.map(({ hash }) => hash)
}

/** The ids of those duties that must not be tried yet. */
export async function restingAmong(db: Db, duties: readonly Duty[]): Promise<Set<string>> {
  if (duties.length === 0) return new Set()
  const { rows } = await sql<{ id: string }>`
    select id from duties where id = any(${duties.map(({ id }) => id)}::text[]) and retry_at > now()`.execute(db)
  return new Set(rows.map(({ id }) => id))
}
