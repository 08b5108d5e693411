import { sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from '../../db/connect.js'
import type { GameRow, TokenRow } from '../../db/tables.js'
import type { Listing } from '../../engine/index.js'

type Observed = { GAME: GameRow; TOKEN: TokenRow }

/** A contract's last listing, and what it says of itself: all null until it has been asked. */
export type Details<Row> = { allowed: boolean; listedAt: bigint | null } & { [Column in keyof Row]: Row[Column] | null }

/** One row for each address, in their order, even for one that is in no table. */
export async function loadListed<Kind extends Listing['kind']>(
  db: Db,
  kind: Kind,
  addresses: readonly Address[],
): Promise<Details<Observed[Kind]>[]> {
  const { rows } = await sql<Details<Observed[Kind]>>`
    select observed.*, coalesce(listing.allowed, false) as allowed, listing.position as listed_at
    from unnest(${addresses}::citext[]) with ordinality wanted (address, place)
    left join ${sql.table(kind === 'GAME' ? 'games' : 'tokens')} observed on observed.address = wanted.address
    left join lateral (
      select allowed, position from listings where kind = ${kind} and address = wanted.address
      order by position desc limit 1
    ) listing on true
    order by place`.execute(db)
  return rows
}
