import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { Stuck } from './storeStuck.js'

/** Those of these lobbies that are resolved, and hold more than all the claims that we know of. */
export async function findUnclaimable(db: Db, lobbyIds: readonly bigint[]): Promise<Stuck[]> {
  const { rows } = await sql<Stuck>`
    select id as lobby_id, lobbies.state_digest, 'UNCLAIMABLE' as kind,
      concat('No claim is quoted for ', held - quoted, ' of its pot, under any recipient''s or participant''s address.') as reason
    from lobbies join observations on lobby_id = id, lateral (
      select coalesce(sum(amount), 0) as quoted from claim_quotes quote
      where lobby_id = id and not exists (select from claims where lobby_id = id and claim_id = quote.claim_id)
    ) as unpaid
    where id = any(${lobbyIds}::bigint[]) and phase = 'RESOLVED' and held > 0 and not pending and held > quoted`.execute(
    db,
  )
  return rows
}
