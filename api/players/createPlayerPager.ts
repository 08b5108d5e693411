import DataLoader from 'dataloader'
import { type Expression, type RawBuilder, sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from '../../db/connect.js'
import { type Connection, createConnection, type PageArgs } from '../paging/createConnection.js'
import type { List, Range } from '../paging/list.js'
import { orderOf, selectRange } from '../paging/selectRange.js'

/** The account whose list is being read, for the `rows` of a `PlayerList`. */
export const player: RawBuilder<Address> = sql`player.address`

/** A list of which each account has its own. */
export type PlayerList<Row> = List<Row> & {
  /** For `rows` that are a union: its parts, so that each is read only as far as the page goes. */
  parts?: Expression<Row>[]
}

export type PlayerPager<Row> = (address: Address, args: PageArgs) => Connection<Row>

const players = (addresses: readonly Address[]): RawBuilder<unknown> =>
  sql`(select address::citext, place from unnest(${addresses}::text[]) with ordinality given (address, place)) player`

function selectPage<Row>(list: PlayerList<Row>, range: Range): RawBuilder<Row> {
  const pages = list.parts?.map((rows) => sql`(${selectRange({ ...list, rows }, range)})`)
  return selectRange(pages ? { ...list, rows: sql<Row>`${sql.join(pages, sql` union all `)}` } : list, range)
}

/** For one request. All accounts that ask for the same range share a statement, as do all that ask for a count. */
export function createPlayerPager<Row>(db: Db, list: PlayerList<Row>): PlayerPager<Row> {
  const counts = new DataLoader<Address, number>(async (addresses) => {
    const { rows } = await sql<{ count: bigint }>`
      select (select count(*) from (${list.rows}) list) from ${players(addresses)} order by place`.execute(db)
    return rows.map(({ count }) => Number(count))
  })

  async function readRanges(addresses: readonly Address[], range: Range): Promise<Row[][]> {
    const { rows } = await sql<Row & { place: bigint }>`
      select * from (select place, page.* from ${players(addresses)}, lateral (${selectPage(list, range)}) page) list
      order by place, ${orderOf(list)}`.execute(db)
    const pages = addresses.map((): Row[] => [])
    for (const row of rows) pages[Number(row.place) - 1]?.push(row)
    return pages
  }

  const loaders = new Map<string, DataLoader<Address, Row[]>>()
  function loaderFor(range: Range): DataLoader<Address, Row[]> {
    const key = JSON.stringify(range)
    const loader = loaders.get(key) ?? new DataLoader((addresses: readonly Address[]) => readRanges(addresses, range))
    loaders.set(key, loader)
    return loader
  }

  return (address, args) =>
    createConnection(
      {
        scope: `player(${address}).${list.name}`,
        key: list.key,
        read: (range) => loaderFor(range).load(address),
        count: () => counts.load(address),
      },
      args,
    )
}
