import DataLoader from 'dataloader'
import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { groupByLobby } from '../groupByLobby.js'
import { type Connection, createConnection, type PageArgs } from './createConnection.js'
import type { List, Range } from './list.js'
import { orderOf, selectRange } from './selectRange.js'

/** Gives a page of one lobby's part of a list. */
export type LobbyPager<Row> = (lobbyId: bigint, args: PageArgs) => Connection<Row>

/** For one request. All lobbies that ask for the same range share a statement, as do all that ask for a count. */
export function createLobbyPager<Row extends { lobbyId: bigint }>(db: Db, list: List<Row>): LobbyPager<Row> {
  const counts = new DataLoader<bigint, number>(async (ids) => {
    const { rows } = await sql<{ count: bigint }>`
      select (select count(*) from (${list.rows}) list where lobby_id = lobby.id)
      from unnest(${ids}::int8[]) with ordinality lobby (id, place) order by place`.execute(db)
    return rows.map(({ count }) => Number(count))
  })

  async function readRanges(ids: readonly bigint[], range: Range): Promise<Row[][]> {
    const { rows } = await sql<Row>`
      select page.* from unnest(${ids}::int8[]) lobby (id),
        lateral (${selectRange(list, range, sql`lobby_id = lobby.id`)}) page
      order by lobby_id, ${orderOf(list)}`.execute(db)
    return groupByLobby(ids, rows)
  }

  const loaders = new Map<string, DataLoader<bigint, Row[]>>()
  function loaderFor(range: Range): DataLoader<bigint, Row[]> {
    const name = JSON.stringify(range)
    const loader = loaders.get(name) ?? new DataLoader((ids: readonly bigint[]) => readRanges(ids, range))
    loaders.set(name, loader)
    return loader
  }

  return (lobbyId, args) =>
    createConnection(
      {
        scope: `lobby(${lobbyId}).${list.name}`,
        key: list.key,
        read: (range) => loaderFor(range).load(lobbyId),
        count: () => counts.load(lobbyId),
      },
      args,
    )
}
