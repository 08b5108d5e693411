import { sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from '../../db/connect.js'
import { type Figure, MAX_TOKENS } from './figure.js'

export async function readStuckFigures(db: Db): Promise<Figure[]> {
  const { rows } = await sql<{ token: Address; held: bigint; lobbies: bigint }>`
    select token, sum(held) as held, sum(count(*)) over () as lobbies
    from stuck_lobbies stuck join lobbies on id = lobby_id and lobbies.state_digest = stuck.state_digest
    where held > 0 group by token order by count(*) desc, token limit ${MAX_TOKENS}`.execute(db)
  return [
    ['stuck_lobbies', 'Lobbies whose money the keeper can neither move nor pay out.', rows[0]?.lobbies ?? 0],
    [
      'stuck_value',
      "What those lobbies hold, in the token's smallest unit.",
      rows.map(({ token, held }) => [{ token }, held]),
    ],
  ]
}
