import { type RawBuilder, sql } from 'kysely'
import type { Db } from './connect.js'

// `status`, `audit`, `replay` and `divergences` migrate nothing, and read an earlier release's database as it is.

export async function hasTable(db: Db, name: string): Promise<boolean> {
  const { rows } = await sql`select where to_regclass(${name}) is not null`.execute(db)
  return rows.length > 0
}

/** The columns that `chain` and `events` have gained, with the values that their migration gives an old row. */
const added = sql`
  select null::text as tournaments, 0::bigint as tournaments_count, null::text as tournaments_digest,
    null::bigint as tournament_id, null::bigint as hub_event_count`

/**
 * A query that may name those columns, unqualified, even where they are missing: PostgreSQL then finds the name one
 * scope further out. This asks nothing first, and leaves the query's plan as it is.
 */
export function withAddedColumns<Row>(query: RawBuilder<unknown>): RawBuilder<Row> {
  return sql<Row>`select found.* from (${added}) as added, lateral (${query}) as found`
}
