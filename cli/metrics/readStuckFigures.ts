import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { type StuckTotal, stuckTotals } from '../../db/readStuck.js'
import { type Figure, MAX_TOKENS } from './figure.js'

export async function readStuckFigures(db: Db): Promise<Figure[]> {
  const { rows } = await sql<StuckTotal & { lobbies: bigint }>`
    select *, sum(lobby_count) over () as lobbies from (${stuckTotals}) as totals
    order by lobby_count desc, token limit ${MAX_TOKENS}`.execute(db)
  return [
    ['stuck_lobbies', 'Lobbies whose money the keeper can neither move nor pay out.', rows[0]?.lobbies ?? 0],
    [
      'stuck_value',
      "What those lobbies hold, in the token's smallest unit.",
      rows.map(({ token, held }) => [{ token }, held]),
    ],
  ]
}
