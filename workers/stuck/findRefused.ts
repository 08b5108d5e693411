import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { TRIES_BEFORE_WARNING } from '../record/restSeconds.js'
import type { Stuck } from './storeStuck.js'

/** A fee spike puts duties over their budgets for some blocks, which is no reason to wake anyone. */
const OVER_BUDGET_MINUTES = 10

/**
 * Lobbies whose due call keeps failing. Randomness that is another's to deliver is no failure, nor is the refusal of a
 * probe, or of what was due only by our guess at the time.
 */
export async function findRefused(db: Db): Promise<Stuck[]> {
  const { rows } = await sql<Stuck>`
    select distinct on (lobby_id) lobby_id, state_digest, 'REFUSED' as kind,
      concat('The ', kind, coalesce(' for ' || player, ''), ' keeps failing: ',
        coalesce(reason, 'It is mined, and the log shows no change')) as reason
    from duties join lobbies on lobbies.id = lobby_id
    where closed_at is null and attempts >= ${sql.lit(TRIES_BEFORE_WARNING)} and held > 0
      and lane <> 'PROBE' and status <> 'LEFT' and not (is_guess and status = 'REFUSED')
      and (status <> 'OVER_BUDGET' or duties.opened_at < now() - make_interval(mins => ${OVER_BUDGET_MINUTES}))
      and not exists (select from stuck_lobbies where lobby_id = lobbies.id and kind <> 'REFUSED')
    order by lobby_id, duties.id desc`.execute(db)
  return rows
}
