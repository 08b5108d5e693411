import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { DealRow } from '../../db/dealTables.js'
import { groupByLobby } from '../groupByLobby.js'
import { idArray } from './idArray.js'

export type StoredDeal = DealRow & {
  isValid: boolean | null
  isDevelopment: boolean | null
  /** Each card's position in the log, id, and whether it holds. */
  reveals: [position: string, card: number, isValid: boolean][]
  /** Set while the replay has yet to take back the events after this position, which a reorg has cut. */
  rewindTo: bigint | null
}

export async function loadDeals(db: Db, ids: readonly bigint[]): Promise<StoredDeal[][]> {
  const { rows } = await sql<StoredDeal>`
    select deals.*, is_development, (select rewind_to from cursors where name = 'replay'), (
      select coalesce(json_agg(json_build_array(position::text, card, is_valid) order by index), '[]')
      from reveals where lobby_id = deals.lobby_id and deal = number
    ) as reveals
    from deals left join deck_keys on hash = key_hash
    where lobby_id = any(${idArray(ids)}) order by lobby_id, number`.execute(db)
  return groupByLobby(ids, rows)
}
