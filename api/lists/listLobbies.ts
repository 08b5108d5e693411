import { sql } from 'kysely'
import type { LobbyHeader } from '../../engine/index.js'
import type { LobbyFilter, LobbyOrder } from '../generated/resolvers.js'
import type { List } from '../paging/list.js'

export function listLobbies(filter: LobbyFilter, order: LobbyOrder): List<LobbyHeader> {
  const { phase, game, token, opener, participant, stuck } = filter
  const conditions = [sql`true`]
  if (phase) conditions.push(sql`phase = ${phase}`)
  if (game) conditions.push(sql`game = ${game}::citext`)
  if (token) conditions.push(sql`token = ${token}::citext`)
  if (opener) conditions.push(sql`opener = ${opener}::citext`)
  if (participant)
    conditions.push(sql`id in (select lobby_id from participants where address = ${participant}::citext)`)
  if (typeof stuck === 'boolean') {
    const isStuck = sql`exists (
      select from stuck_lobbies where lobby_id = lobbies.id and state_digest = lobbies.state_digest and lobbies.held > 0
    )`
    conditions.push(stuck ? isStuck : sql`not ${isStuck}`)
  }
  return {
    name: `lobbies(${order})`,
    rows: sql`select * from lobbies where ${sql.join(conditions, sql` and `)}`,
    key: [{ column: 'id', type: 'int8' }],
    descending: order === 'ID_DESC',
  }
}
