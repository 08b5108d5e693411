import { sql } from 'kysely'
import { ALL_GAMES } from '../../db/playerTables.js'
import type { QueryDailyTotalsArgs } from '../generated/resolvers.js'
import type { List } from '../paging/list.js'
import { finalizedBlock } from './finality.js'
import { checkTime, DAY, spanOf } from './periods.js'
import type { DailyTotal } from './sources.js'

type Filter = Pick<QueryDailyTotalsArgs, 'token' | 'game' | 'from' | 'to'>

export function listDailyTotals({ token, game, from, to }: Filter): List<DailyTotal> {
  const conditions = [sql`game = ${game ?? ALL_GAMES}`]
  if (token) conditions.push(sql`token = ${token}`)
  if (typeof from === 'bigint') conditions.push(sql`day >= ${spanOf('DAY', checkTime('from', from)).start}`)
  if (typeof to === 'bigint') conditions.push(sql`day <= ${checkTime('to', to)}`)
  // From the day's end backwards, the first settlement that it counts is its last.
  const lastBlock = sql`
    select block_number from settlements
    where resolved_at >= total.day and resolved_at < total.day + ${DAY} and (
      select token::text = total.token and ${game ? sql`game = ${game}::citext` : sql`true`}
      from lobbies where id = lobby_id
    )
    order by resolved_at desc, block_number desc limit 1`
  return {
    name: 'dailyTotals',
    rows: sql`
      select day, token, lobby_count, volume, fees, coalesce((${lastBlock}) <= ${finalizedBlock}, false) as final
      from daily_totals total where ${sql.join(conditions, sql` and `)}`,
    key: [
      { column: 'day', type: 'int8' },
      { column: 'token', type: 'text' },
    ],
    descending: true,
  }
}
