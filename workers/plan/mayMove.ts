import { sql } from 'kysely'
import { NO_LOBBY } from '../duty.js'

const isUnderWay = sql`exists (select from duties other where lobby_id = duties.lobby_id and status = 'SENT')`

/**
 * Of a row of `duties`: a lobby has one move on its way at a time. Its result also waits for a move that has yet to be
 * tried, and ten minutes for one that the chain has not refused, so that after an outage a forfeit or a settlement comes
 * before a time-out.
 */
export const mayMove = sql<boolean>`case when tournament_id is null then not ${isUnderWay}
  else lobby_id = ${sql.lit(Number(NO_LOBBY))} or not ${isUnderWay} and not exists (
    select from duties other
    where lobby_id = duties.lobby_id and tournament_id is null and closed_at is null and lane = 'MOVE'
      and (status = 'DUE' or status in ('DONE', 'FAILED', 'OVER_BUDGET') and opened_at > now() - interval '10 minutes')
  ) end`
