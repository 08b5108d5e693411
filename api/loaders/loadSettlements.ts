import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { Settlement } from '../../engine/index.js'
import { groupByLobby } from '../groupByLobby.js'
import { idArray } from './idArray.js'

export async function loadSettlements(db: Db, ids: readonly bigint[]): Promise<(Settlement | undefined)[]> {
  const { rows } = await sql<Settlement>`select * from settlements where lobby_id = any(${idArray(ids)})`.execute(db)
  return groupByLobby(ids, rows).map(([row]) => row)
}
