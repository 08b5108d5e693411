import { sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from './connect.js'

/** What the read models say that the hub owes in one token: to players, and as fees that are not yet withdrawn. */
export type Owed = { token: Address; symbol: string | null; decimals: number | null; toPlayers: bigint; fees: bigint }

export async function readOwed(db: Db): Promise<Owed[]> {
  const { rows } = await sql<Owed>`
    with amounts (token, to_players, fees) as (
      select address, 0, 0 from listings where kind = 'TOKEN' and allowed
      union all select token, held, 0 from lobbies where held > 0
      union all select token, 0, fee from settlements join lobbies on id = lobby_id
        where not exists (select from chain where 'feeShares' = any(gaps))
      union all select token, 0, -amount from fee_withdrawals
        where not exists (select from chain where 'feeShares' = any(gaps))
    )
    select token, symbol, decimals, sum(to_players) as to_players, sum(fees) as fees
    from amounts left join tokens on address = token
    group by token, symbol, decimals order by token`.execute(db)
  return rows
}

/** The same for the tournaments contract, which owes pools, prizes and refunds. */
export async function readOwedByTournaments(db: Db): Promise<Owed[]> {
  const { rows } = await sql<Owed>`
    with amounts (token, held) as (
      select address, 0 from listings where kind = 'TOKEN' and allowed
      union all select token, held from tournaments where held > 0
    )
    select token, symbol, decimals, sum(held) as to_players, 0::numeric as fees
    from amounts left join tokens on address = token
    group by token, symbol, decimals order by token`.execute(db)
  return rows
}
