import { type RawBuilder, sql } from 'kysely'
import type { Logger } from 'pino'
import type { Hex } from 'viem'
import type { Db } from '../../db/connect.js'
import type { StuckKind } from '../../db/tables.js'

export type Stuck = { lobbyId: bigint; stateDigest: Hex; kind: StuckKind; reason: string }

const MAX_LINES_PER_REPORT = 20

/** Makes these the rows of `stuck_lobbies` that meet `among`, and returns those whose lobby was not stuck in that way. */
export async function storeStuck(db: Db, stuck: readonly Stuck[], among: RawBuilder<boolean>): Promise<Stuck[]> {
  const column = (key: keyof Stuck): unknown[] => stuck.map((row) => row[key])
  const { rows } = await sql<Stuck>`
    with found as (
      select * from unnest(
        ${column('lobbyId')}::bigint[], ${column('stateDigest')}::text[], ${column('kind')}::text[], ${column('reason')}::text[]
      ) as found (lobby_id, state_digest, kind, reason)
    ), freed as (
      delete from stuck_lobbies where ${among} and lobby_id not in (select lobby_id from found)
    ), written as (
      insert into stuck_lobbies as old (lobby_id, state_digest, kind, reason) select * from found
      on conflict (lobby_id) do update set state_digest = excluded.state_digest, kind = excluded.kind,
        reason = excluded.reason, since = case when old.state_digest = excluded.state_digest then old.since else now() end
      where (old.state_digest, old.reason) <> (excluded.state_digest, excluded.reason)
    )
    select * from found
    where not exists (select from stuck_lobbies where lobby_id = found.lobby_id and kind = found.kind)`.execute(db)
  return rows
}

export function warnOfStuck(log: Logger, news: readonly Stuck[]): void {
  if (news.length > MAX_LINES_PER_REPORT) log.warn(`${news.length} more lobbies are stuck: see \`potkeeper status\``)
  else
    for (const { lobbyId, reason } of news)
      log.warn({ lobbyId: String(lobbyId) }, `Lobby ${lobbyId} is stuck. ${reason}`)
}
