import { sql } from 'kysely'
import type { Db } from '../../../db/connect.js'
import { isLive } from '../../../engine/index.js'
import { account, phasesOf, type Sql } from './lobbyConditions.js'
import type { Search } from './selectLobbies.js'

const indexes = [
  { name: 'participant', table: 'participants', column: 'address', id: 'lobby_id' },
  { name: 'invitee', table: 'invitees', column: 'address', id: 'lobby_id' },
  { name: 'opener', table: 'lobbies', column: 'opener', id: 'id' },
  { name: 'game', table: 'lobbies', column: 'game', id: 'id' },
  { name: 'token', table: 'lobbies', column: 'token', id: 'id' },
] as const

/** As in `selectLobbies`, `any` leaves the column's own index as the only one that can give the order. */
function endOf(table: string, column: string, id: string, value: Sql, direction: 'asc' | 'desc'): Sql {
  return sql`(
    select ${sql.raw(id)} from ${sql.raw(table)} where ${sql.raw(column)} = any(array[${value}])
    order by ${sql.raw(`${column} ${direction}, ${id} ${direction}`)} limit 1
  )`
}

/**
 * No index has an account's live lobbies, so a search for them reads either its history or everyone's live lobbies.
 * This ends it at the account's last lobby, so that one who has left costs only the live lobbies of their own day.
 * A game or a token that has been retired is the same.
 */
export async function narrowByAccounts(db: Db, search: Search): Promise<Search> {
  const { filter } = search
  const phases = phasesOf(filter)
  const lasts = indexes.flatMap(({ name, table, column, id }) => {
    const address = filter[name]
    return address ? [sql`coalesce(${endOf(table, column, id, account(address), 'desc')}, -1)`] : []
  })
  if (lasts.length === 0 || !phases?.length || !phases.every(isLive)) return search
  const firsts = phases.map((phase) => endOf('lobbies', 'phase', 'id', sql.lit(phase), 'asc'))
  const { rows } = await sql<{ firstId: bigint | null; lastId: bigint }>`
    select least(${sql.join(firsts)}) as first_id, least(${sql.join(lasts)}) as last_id`.execute(db)
  const { firstId = null, lastId = -1n } = rows[0] ?? {}
  if (firstId === null || lastId < firstId) return { filter: { phases: [] } }
  // With `firstId` as a bound too, the planner would take the live lobbies for few, and sort them all.
  return search.toId !== undefined && search.toId < lastId ? search : { ...search, toId: lastId }
}
