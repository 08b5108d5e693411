import { sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from '../../db/connect.js'
import type { ProfileOrder } from '../generated/resolvers.js'
import { type Connection, createConnection, type PageArgs } from '../paging/createConnection.js'
import type { Range } from '../paging/list.js'
import { refusal } from '../refusal.js'
import type { Profile } from './sources.js'

/** As in each order's index, a column of which more is better has a minus. So one row comparison finds a page. */
const orders = {
  WINS: [
    ['wins', '-'],
    ['losses', ''],
    ['id', ''],
  ],
  TOURNAMENTS_PLAYED: [
    ['tournaments', '-'],
    ['wins', '-'],
    ['id', ''],
  ],
} as const

const MAX_RANK = 2 ** 30

/** A page of the profiles' leaderboard. Each cursor carries its rank, so that the last page costs no more than the first. */
export function pageProfiles(db: Db, game: Address | null, order: ProfileOrder, args: PageArgs): Connection<Profile> {
  const columns = orders[order]
  const behind = sql.join(columns.map(([column, sign]) => sql.raw(`(${sign}${column})`)))
  const isOnBoard = game ? sql`game = ${game}::citext` : sql`true`

  async function read({ limit, after }: Range): Promise<Profile[]> {
    const rank = Number(after?.at(-1) ?? 0)
    if (rank >= MAX_RANK) {
      throw refusal('BAD_CURSOR', '`after` is not a cursor of these profiles. Pass one of their own, or leave it out.')
    }
    const marks = after && sql.join(columns.map(([, sign], i) => sql`${sign + after[i]}::int8`))
    const { rows } = await sql<Profile>`
      select * from profiles where ${isOnBoard} and ${marks ? sql`(${behind}) > (${marks})` : sql`true`}
      order by ${behind} limit ${limit}`.execute(db)
    return rows.map((profile, index) => ({ ...profile, rank: rank + index + 1 }))
  }

  async function count(): Promise<number> {
    const { rows } = await sql<{ count: bigint }>`select count(*) from profiles where ${isOnBoard}`.execute(db)
    return Number(rows[0]?.count)
  }

  const key = [...columns.map(([column]) => column), 'rank' as const].map((column) => ({
    column,
    type: 'int8' as const,
  }))
  return createConnection({ scope: `profiles(${game ?? ''},${order})`, key, read, count }, args)
}
