import { sql } from 'kysely'
import { binaryArray } from '../../db/binaryArray.js'
import { type Statement, together } from '../../db/bulkInsert.js'
import type { Db } from '../../db/connect.js'

const derived = 'position, block_number, player, game, created_at, wins, draws, losses, tournaments, held_by'

const upsert = `
  insert into profiles (id, ${derived})
  select wanted.id, last.position, last.block_number, entrant.player, tournament.game, first.timestamp,
    last.wins, last.draws, last.losses, last.tournaments, case when last.kind <> 'RETURNED' then last.tournament_id end
  from unnest($1::int8[]) as wanted (id),
    lateral (select * from profile_changes where profile_id = wanted.id order by position limit 1) first,
    lateral (select * from profile_changes where profile_id = wanted.id order by position desc limit 1) last,
    lateral (select game from tournaments where id = first.tournament_id) tournament,
    lateral (
      select player from tournament_entrants where profile_id = wanted.id and tournament_id = first.tournament_id limit 1
    ) entrant
  on conflict (id) do update set (${derived}) = (${derived.replace(/\w+/g, 'excluded.$&')})`

const drop = `
  delete from profiles
  where id = any($1::int8[]) and not exists (select from profile_changes where profile_id = profiles.id)`

/**
 * Makes these profiles what the first and last of their changes say, whichever tournaments those are of. After a reorg
 * an id may have no change left, or belong to someone else. It must run after the changes are written.
 */
export function refreshProfiles(ids: readonly bigint[]): Statement | undefined {
  if (ids.length === 0) return undefined
  const parameters = [binaryArray('int8', [...new Set(ids)])]
  return together([upsert, drop].map((text) => ({ sql: text, parameters })))
}

/** The profiles with no history, which no tournament's refold would reach. It reads them all, so only a rebuild asks. */
export async function readStrayProfiles(db: Db): Promise<bigint[]> {
  const { rows } = await sql<{ id: bigint }>`
    select id from profiles where not exists (select from profile_changes where profile_id = profiles.id)`.execute(db)
  return rows.map(({ id }) => id)
}
