import { sql } from 'kysely'
import { binaryArray } from './binaryArray.js'
import type { Statement } from './bulkInsert.js'

// Whatever changes a lobby tells the keeper here, in the same transaction. So the keeper never has to scan for work.

export const asChanged = { dueAt: 0n, revision: sql<bigint>`revision + 1` }

const forLobbies = (text: string, lobbyIds: readonly bigint[]): Statement | undefined =>
  lobbyIds.length > 0 ? { sql: text, parameters: [binaryArray('int8', lobbyIds)] } : undefined

/** Has the keeper look at these lobbies. */
export function putOnAgenda(lobbyIds: readonly bigint[]): Statement | undefined {
  return forLobbies(
    `insert into agenda (lobby_id, due_at) select unnest($1::int8[]), 0
      on conflict (lobby_id) do update set due_at = 0, revision = agenda.revision + 1`,
    lobbyIds,
  )
}

/** The same, for those of these finished lobbies that it has not let go of yet. */
export function markChanged(lobbyIds: readonly bigint[]): Statement | undefined {
  return forLobbies('update agenda set due_at = 0, revision = revision + 1 where lobby_id = any($1::int8[])', lobbyIds)
}
