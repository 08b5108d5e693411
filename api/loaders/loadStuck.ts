import { type Selectable, sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { StuckLobbyRow } from '../../db/tables.js'
import { groupByLobby } from '../groupByLobby.js'
import { idArray } from './idArray.js'

type Report = Selectable<StuckLobbyRow>

/** The keeper's last report of each lobby, which may be about an earlier state. */
export async function loadStuck(db: Db, ids: readonly bigint[]): Promise<(Report | undefined)[]> {
  const { rows } = await sql<Report>`select * from stuck_lobbies where lobby_id = any(${idArray(ids)})`.execute(db)
  return groupByLobby(ids, rows).map(([row]) => row)
}
