import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { type Connection, createConnection, type PageArgs } from './createConnection.js'
import type { List } from './list.js'
import { selectRange } from './selectRange.js'

async function countRows<Row>(db: Db, list: List<Row>): Promise<number> {
  const { rows } = await sql<{ count: bigint }>`
    select count(*) from (select from (${list.rows}) list limit ${list.maxCount ?? null}) counted`.execute(db)
  return Number(rows[0]?.count)
}

/** A page of a list that belongs to no lobby. */
export function rootConnection<Row>(db: Db, list: List<Row>, args: PageArgs): Connection<Row> {
  return createConnection(
    {
      scope: list.name,
      key: list.key,
      read: list.read ?? (async (range) => (await selectRange(list, range).execute(db)).rows),
      count: list.count ?? (() => countRows(db, list)),
    },
    args,
  )
}
