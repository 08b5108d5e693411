import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { GameRow } from '../../db/tables.js'

type AllowedGame = Omit<GameRow, 'hasLiveness' | 'hasTranscripts' | 'deckKeyHash'>

/** The games that new lobbies may use, by their first listing. Only the hub's owner can add to them. */
export async function loadAllowedGames(db: Db): Promise<AllowedGame[]> {
  const { rows } = await sql<AllowedGame>`
    select address, listed.position, rules_id, rules_version from (
      select address, min(position) as position from listings where kind = 'GAME'
      group by address having (array_agg(allowed order by position desc))[1]
    ) listed left join games using (address)
    order by listed.position`.execute(db)
  return rows
}
