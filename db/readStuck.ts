import { sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from './connect.js'
import type { StuckKind } from './tables.js'

export type StuckLobby = { lobbyId: bigint; token: Address; held: bigint; kind: StuckKind; reason: string; since: Date }

export type StuckTotal = { token: Address; lobbyCount: number; held: bigint }

/** For a `from`: the lobbies that are still in the state in which they were found stuck. */
export const stuckNow = sql`
  stuck_lobbies stuck join lobbies on id = lobby_id and lobbies.state_digest = stuck.state_digest and held > 0`

/** What the stuck lobbies hold in each token. */
export const stuckTotals = sql<StuckTotal>`
  select token::text, count(*)::int as lobby_count, sum(held) as held from ${stuckNow} group by token order by 1`

/** How many lobbies the keeper reports as stuck, and up to `limit` of them, the longest stuck first. */
export async function readStuck(db: Db, limit: number): Promise<{ count: number; lobbies: StuckLobby[] }> {
  const { rows } = await sql<StuckLobby & { count: number }>`
    select lobby_id, token, held, kind, reason, since, (count(*) over ())::int as count
    from ${stuckNow} order by since, lobby_id limit ${limit}`.execute(db)
  return { count: rows[0]?.count ?? 0, lobbies: rows.map(({ count: _count, ...lobby }) => lobby) }
}
