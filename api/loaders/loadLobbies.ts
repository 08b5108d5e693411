import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { LobbyHeader } from '../../engine/index.js'
import { fitsInt8 } from '../fitsInt8.js'
import { idArray } from './idArray.js'

/** Takes any ids that a client gives: one too large for the table finds nothing. */
export async function loadLobbies(db: Db, ids: readonly bigint[]): Promise<(LobbyHeader | null)[]> {
  const { rows } = await sql<LobbyHeader>`
    select * from lobbies where id = any(${idArray(ids.filter(fitsInt8))})`.execute(db)
  const lobbies = new Map(rows.map((lobby) => [lobby.id, lobby]))
  return ids.map((id) => lobbies.get(id) ?? null)
}
