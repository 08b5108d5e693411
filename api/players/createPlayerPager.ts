import DataLoader from 'dataloader'
import { type RawBuilder, sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from '../../db/connect.js'
import { type Connection, createConnection, type PageArgs } from '../paging/createConnection.js'
import type { Found, List, Range } from '../paging/list.js'
import { orderOf, selectRange } from '../paging/selectRange.js'

/** The account whose list is being read, for the `rows` of a `PlayerList`. */
export const player: RawBuilder<Address> = sql`player.address`

/** A list of which each account has its own. */
export type PlayerList<Row> = Pick<List<Row>, 'name' | 'rows' | 'key' | 'descending'> & {
  /** Stands in for the plain statement over `rows`, where that would read further than the page goes. */
  select?(range: Range): RawBuilder<Row>
  /** Stands in for both when only one account asks, so that the plan can suit that account. */
  readAlone?(address: Address, range: Range): Promise<Row[]>
  /** For a list that holds only some of its `rows`, which SQL cannot tell from the others. */
  sift?(read: Reader<Row>): { read: Reader<Row>; count(): Promise<number> }
}

type Reader<Row> = (range: Range) => Promise<Found<Row>>

export type PlayerPager<Row> = (address: Address, args: PageArgs) => Connection<Row>

const players = (addresses: readonly Address[]): RawBuilder<unknown> =>
  sql`(select address::citext, place from unnest(${addresses}::text[]) with ordinality given (address, place)) player`

/** For one request. All accounts that ask for the same range share a statement, as do all that ask for a count. */
export function createPlayerPager<Row>(db: Db, list: PlayerList<Row>): PlayerPager<Row> {
  const counts = new DataLoader<Address, number>(async (addresses) => {
    const { rows } = await sql<{ count: bigint }>`
      select (select count(*) from (${list.rows}) list) from ${players(addresses)} order by place`.execute(db)
    return rows.map(({ count }) => Number(count))
  })

  async function readRanges(addresses: readonly Address[], range: Range): Promise<Row[][]> {
    const [only, ...others] = addresses
    if (only && others.length === 0 && list.readAlone) return [await list.readAlone(only, range)]
    const { rows } = await sql<Row & { place: bigint }>`
      select * from (select place, page.* from ${players(addresses)}, lateral (${list.select?.(range) ?? selectRange(list, range)}) page) list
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

  return (address, args) => {
    const read: Reader<Row> = (range) => loaderFor(range).load(address)
    const source = list.sift?.(read) ?? { read, count: () => counts.load(address) }
    return createConnection({ scope: `player(${address}).${list.name}`, key: list.key, ...source }, args)
  }
}
