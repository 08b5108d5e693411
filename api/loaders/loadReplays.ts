import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { ReplayRow } from '../../db/tables.js'
import { groupByLobby } from '../groupByLobby.js'
import { idArray } from './idArray.js'
import { isUncut } from './loadRuns.js'

/** Each lobby's verdict, unless it has none, or the verdict is about events that a reorg has cut from the log. */
export async function loadReplays(db: Db, ids: readonly bigint[]): Promise<(ReplayRow | undefined)[]> {
  const { rows } = await sql<ReplayRow>`
    select * from replays where lobby_id = any(${idArray(ids)}) and ${isUncut}`.execute(db)
  return groupByLobby(ids, rows).map(([row]) => row)
}
