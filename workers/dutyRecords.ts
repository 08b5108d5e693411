import { sql } from 'kysely'
import type { Db } from '../db/connect.js'
import type { Duty } from './duty.js'
import type { Outcome } from './perform/performDuty.js'

/** A done duty is due again only after a reorg. Until then, this is the indexer's time to see its transaction. */
const REST_AFTER_DONE_SECONDS = 5
/** A refusal is the chain's word, and slow to change. A fault may be over at any moment. */
export const MAX_BACKOFF_SECONDS = { REFUSED: 600, FAILED: 30 }

/** Stores a duty's result, and when it may be tried again: after 1, 2, 4… seconds. Returns its failed tries in a row. */
export async function recordOutcome(db: Db, duty: Duty, outcome: Outcome): Promise<number> {
  const { status, action, reason = null, transactionHash = null, gasUsed = 0n, isEarly } = outcome
  const earlier = await db.selectFrom('duties').selectAll().where('id', '=', duty.id).executeTakeFirst()
  const attempts = status === 'DONE' || isEarly ? 0 : (earlier?.attempts ?? 0) + 1
  const restSeconds =
    status === 'DONE' ? REST_AFTER_DONE_SECONDS : Math.min(2 ** Math.max(attempts - 1, 0), MAX_BACKOFF_SECONDS[status])
  const timing = {
    attempts,
    retryAt: sql<Date>`now() + make_interval(secs => ${restSeconds})`,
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
    .values({ id: duty.id, lobbyId: BigInt(duty.lobbyId), ...result, ...timing })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(keepsResult ? timing : { ...result, ...timing }))
    .execute()
  return attempts
}

/** The ids of those duties that must not be tried yet. */
export async function restingAmong(db: Db, duties: readonly Duty[]): Promise<Set<string>> {
  if (duties.length === 0) return new Set()
  const { rows } = await sql<{ id: string }>`
    select id from duties where id = any(${duties.map(({ id }) => id)}::text[]) and retry_at > now()`.execute(db)
  return new Set(rows.map(({ id }) => id))
}
