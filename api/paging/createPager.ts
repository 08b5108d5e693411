import DataLoader from 'dataloader'
import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { groupRows } from '../groupByLobby.js'
import { idArray } from '../loaders/idArray.js'
import { type Connection, createConnection, type PageArgs } from './createConnection.js'
import type { List, Range } from './list.js'
import { orderOf, selectRange } from './selectRange.js'

/** Gives a page of one owner's part of a list. */
export type Pager<Row> = (ownerId: bigint, args: PageArgs) => Connection<Row>

/** What each row of a list belongs to. Clients hold cursors that contain its name. */
type Owner<Column> = { name: string; column: Column }

/** For one request. All owners that ask for the same range share a statement, as do all that ask for a count. */
export function createPager<Column extends string, Row extends Record<Column, bigint>>(
  db: Db,
  list: List<Row>,
  { name, column }: Owner<Column>,
): Pager<Row> {
  const isOwned = sql`${sql.ref(column)} = owner.id`
  const counts = new DataLoader<bigint, number>(async (ids) => {
    const { rows } = await sql<{ count: bigint }>`
      select (select count(*) from (${list.rows}) list where ${isOwned})
      from unnest(${idArray(ids)}) with ordinality owner (id, place) order by place`.execute(db)
    return rows.map(({ count }) => Number(count))
  })

  async function readRanges(ids: readonly bigint[], range: Range): Promise<Row[][]> {
    const { rows } = await sql<Row>`
      select page.* from unnest(${idArray(ids)}) owner (id), lateral (${selectRange(list, range, isOwned)}) page
      order by ${sql.ref(column)}, ${orderOf(list)}`.execute(db)
    return groupRows(ids, rows, (row) => row[column])
  }

  const loaders = new Map<string, DataLoader<bigint, Row[]>>()
  function loaderFor(range: Range): DataLoader<bigint, Row[]> {
    const key = JSON.stringify(range)
    const loader = loaders.get(key) ?? new DataLoader((ids: readonly bigint[]) => readRanges(ids, range))
    loaders.set(key, loader)
    return loader
  }

  return (ownerId, args) =>
    createConnection(
      {
        scope: `${name}(${ownerId}).${list.name}`,
        key: list.key,
        read: (range) => loaderFor(range).load(ownerId),
        count: () => counts.load(ownerId),
      },
      args,
    )
}

export const createLobbyPager = <Row extends { lobbyId: bigint }>(db: Db, list: List<Row>): Pager<Row> =>
  createPager(db, list, { name: 'lobby', column: 'lobbyId' })
