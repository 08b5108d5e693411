import { sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from '../../db/connect.js'
import { ALL_GAMES } from '../../db/playerTables.js'
import type { Period, StandingOrder } from '../generated/resolvers.js'
import { type Connection, createConnection, type PageArgs } from '../paging/createConnection.js'
import type { Range } from '../paging/list.js'
import { refusal } from '../refusal.js'
import { areResultsFinal } from './finality.js'
import { spanOf } from './periods.js'
import type { Standing } from './sources.js'

export type Board = { token: Address; game: Address | undefined; period: Period; at: bigint; order: StandingOrder }

/** The expression of each order's index, with the type and the size that a cursor's value can have. */
const orders = {
  NET: { behind: sql`(-net)`, type: sql`numeric`, digits: 100 },
  WINS: { behind: sql`(-wins)`, type: sql`int8`, digits: 10 },
  STAKED: { behind: sql`(-staked)`, type: sql`numeric`, digits: 100 },
}

const MAX_RANK = 2 ** 30

// A cursor holds only letters and digits, so `m` stands for a minus.
const toMark = (behind: bigint): string => String(behind).replace('-', 'm')

function readCursor([mark = '', address, rank]: string[], digits: number): [string, string, number] {
  if (new RegExp(`^m?\\d{1,${digits}}$`).test(mark) && Number(rank) < MAX_RANK) {
    return [mark.replace('m', '-'), String(address), Number(rank)]
  }
  throw refusal('BAD_CURSOR', '`after` is not a cursor of this leaderboard. Pass one of its own, or leave it out.')
}

/** A page of a leaderboard. Each cursor carries its rank, so that the last page costs no more than the first. */
export function pageLeaderboard(db: Db, board: Board, args: PageArgs): Connection<Standing> {
  const { token, game, period, at, order } = board
  const { start, end } = spanOf(period, at)
  const { behind, type, digits } = orders[order]
  const isOnBoard = sql`starts_at = ${start} and period = ${period} and token = ${token} and game = ${game ?? ALL_GAMES}`
  const isCounted = sql`(result.played > 0 or result.won > 0) and resolved_at >= ${start} and resolved_at < ${end}
    and ${game ? sql`result.game = ${game}::citext` : sql`true`}`

  async function read({ limit, after }: Range): Promise<Standing[]> {
    const [score, address, rank = 0] = after ? readCursor(after, digits) : []
    const isPastCursor = after ? sql`(${behind}, address) > (${score}::${type}, ${address})` : sql`true`
    const { rows } = await sql<Omit<Standing, 'rank' | 'mark'> & { behind: bigint }>`
      select page.*, ${areResultsFinal(sql`page.address`, sql`${token}`, isCounted)} as final from (
        select address, played, wins, staked, won, net, ${behind}::numeric as behind from standings
        where ${isOnBoard} and ${isPastCursor} order by ${behind}, address limit ${limit}
      ) as page order by behind, address`.execute(db)
    return rows.map((row, index) => ({ ...row, mark: toMark(row.behind), rank: rank + index + 1 }))
  }

  async function count(): Promise<number> {
    const { rows } = await sql<{ count: bigint }>`select count(*) from standings where ${isOnBoard}`.execute(db)
    return Number(rows[0]?.count)
  }

  return createConnection(
    {
      scope: `leaderboard(${[token, game ?? ALL_GAMES, period, start, order]})`,
      key: [
        { column: 'mark', type: 'text' },
        { column: 'address', type: 'text' },
        { column: 'rank', type: 'int8' },
      ],
      read,
      count,
    },
    args,
  )
}
