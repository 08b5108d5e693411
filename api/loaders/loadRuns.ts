import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { RunRow } from '../../engine/replay/seatRun.js'
import { groupByLobby } from '../groupByLobby.js'
import { idArray } from './idArray.js'

/** Whether a row of the replay's is about an event that no reorg has cut from the log. */
export const isUncut = sql`position <= coalesce((select rewind_to from cursors where name = 'replay'), position)`

export async function loadRuns(db: Db, ids: readonly bigint[]): Promise<RunRow[][]> {
  const { rows } = await sql<RunRow>`select * from runs where lobby_id = any(${idArray(ids)}) and ${isUncut}`.execute(
    db,
  )
  return groupByLobby(ids, rows)
}
