import { sql } from 'kysely'
import type { Hex } from 'viem'
import type { Db } from '../../db/connect.js'
import { idArray } from './idArray.js'

/** The transaction that opened each lobby, unless a reorg has cut it from the log, whose sound part ends at `end`. */
export async function loadOpenings(db: Db, ids: readonly bigint[], end: bigint): Promise<(Hex | null)[]> {
  // As an array, the id must be a part of the order, which only the index by lobby gives.
  const { rows } = await sql<{ hash: Hex | null }>`
    select (
      select transaction_hash from events where lobby_id = any(array[wanted.id]) and position <= ${end}
      order by lobby_id, position limit 1
    ) as hash
    from unnest(${idArray(ids)}) with ordinality wanted (id, place) order by place`.execute(db)
  return rows.map(({ hash }) => hash)
}
