import { sql } from 'kysely'
import type { Db } from '../../../db/connect.js'
import { failingDuties } from '../../../db/failingDuties.js'
import type { DutyRow } from '../../../db/keeperTables.js'

export type Failure = Pick<
  DutyRow,
  | 'id'
  | 'lobbyId'
  | 'tournamentId'
  | 'kind'
  | 'player'
  | 'status'
  | 'reason'
  | 'transactionHash'
  | 'updatedAt'
  | 'retryAt'
  | 'closedAt'
>

export type Failures = { count: number; duties: Failure[] }

/** How many duties need a look, and up to `limit` of them, the last tried first. */
export async function readFailures(db: Db, limit: number): Promise<Failures> {
  const { rows } = await sql<Failure & { count: number }>`
    select id, lobby_id, tournament_id, kind, player, status, reason, transaction_hash, updated_at, retry_at, closed_at,
      (count(*) over ())::int as count
    from (${failingDuties}) duty order by updated_at desc, number desc limit ${limit}`.execute(db)
  return { count: rows[0]?.count ?? 0, duties: rows.map(({ count: _count, ...duty }) => duty) }
}
