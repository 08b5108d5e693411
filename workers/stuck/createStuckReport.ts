import { sql } from 'kysely'
import type { Logger } from 'pino'
import type { Db } from '../../db/connect.js'
import type { Plan } from '../plan/createPlanner.js'
import { findStuck, type Stuck } from './findStuck.js'

const REPORT_EVERY_MS = 2000
const MAX_LINES_PER_REPORT = 20

/** Makes `stuck_lobbies` these, and returns those that are new to it. */
async function store(db: Db, stuck: readonly Stuck[]): Promise<Stuck[]> {
  const column = (key: keyof Stuck): unknown[] => stuck.map((row) => row[key])
  const { rows } = await sql<Stuck>`
    with found as (
      select * from unnest(
        ${column('lobbyId')}::bigint[], ${column('stateDigest')}::text[], ${column('kind')}::text[], ${column('reason')}::text[]
      ) as found (lobby_id, state_digest, kind, reason)
    ), freed as (
      delete from stuck_lobbies where lobby_id not in (select lobby_id from found)
    ), written as (
      insert into stuck_lobbies as old (lobby_id, state_digest, kind, reason) select * from found
      on conflict (lobby_id) do update set state_digest = excluded.state_digest, kind = excluded.kind,
        reason = excluded.reason, since = case when old.state_digest = excluded.state_digest then old.since else now() end
      where (old.state_digest, old.reason) <> (excluded.state_digest, excluded.reason)
    )
    select * from found where lobby_id not in (select lobby_id from stuck_lobbies)`.execute(db)
  return rows
}

/** Returns what keeps `stuck_lobbies` current, and warns of each lobby once. Give it every plan. */
export function createStuckReport(db: Db, log: Logger): (plan: Plan) => Promise<void> {
  let reportedAt = 0
  return async (plan) => {
    if (Date.now() - reportedAt < REPORT_EVERY_MS) return
    reportedAt = Date.now()
    const news = await store(db, await findStuck(db, plan))
    if (news.length > MAX_LINES_PER_REPORT)
      return log.warn(`${news.length} more lobbies are stuck: see \`potkeeper status\``)
    for (const { lobbyId, reason } of news)
      log.warn({ lobbyId: String(lobbyId) }, `Lobby ${lobbyId} is stuck. ${reason}`)
  }
}
