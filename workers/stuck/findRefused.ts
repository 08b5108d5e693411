import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { keepsFailing } from './keepsFailing.js'
import type { Stuck } from './storeStuck.js'

/** Lobbies that hold money, and whose due call keeps failing. */
export async function findRefused(db: Db): Promise<Stuck[]> {
  const { rows } = await sql<Stuck>`
    select distinct on (lobby_id) lobby_id, state_digest, 'REFUSED' as kind,
      concat('The ', kind, coalesce(' for ' || player, ''), ' keeps failing: ',
        coalesce(reason, 'It is mined, and the log shows no change')) as reason
    from duties join lobbies on lobbies.id = lobby_id
    where ${keepsFailing} and held > 0
      and not exists (select from stuck_lobbies where lobby_id = lobbies.id and kind <> 'REFUSED')
    order by lobby_id, duties.id desc`.execute(db)
  return rows
}
