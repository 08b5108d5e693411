import { sql } from 'kysely'
import type { Db } from '../../../db/connect.js'
import { isLive, type LobbyHeader } from '../../../engine/index.js'
import type { Range } from '../../paging/list.js'
import { allOf, BEYOND_WORD, lobbyConditions, phasesOf } from './lobbyConditions.js'
import { idBounds, type Search, selectLobbies } from './selectLobbies.js'

type Due = LobbyHeader & { deadline: bigint }

const isCurrent = sql`
  seen.lobby_id = lobbies.id and seen.state_digest = lobbies.state_digest and not seen.pending and seen.problem is null
  and lobbies.phase not in ('RESOLVED', 'CANCELLED')`

const nextDeadline = sql`(
  select min(least(due_at, forfeit_at)) from observations seen join waits using (lobby_id) where ${isCurrent}
)`

/** `Lobby.nextDeadline` as a key. Lobbies that have none sort last. */
export const deadlineKey = sql`coalesce(${nextDeadline}, ${BEYOND_WORD}::numeric)`

/** Walks the index of waits, and takes each lobby at its soonest. */
async function readDue(db: Db, search: Search, { limit, after }: Range): Promise<Due[]> {
  const deadline = sql`least(wait.due_at, wait.forfeit_at)`
  const conditions = [...lobbyConditions(search.filter), ...idBounds(search, sql`id`), sql`${deadline} is not null`]
  if (after) conditions.push(sql`(${deadline}, wait.lobby_id) > (${after[0]}::numeric, ${after[1]}::int8)`)
  const { rows } = await sql<Due>`
    select lobbies.*, ${deadline} as deadline from waits wait join lobbies on id = wait.lobby_id
    where ${allOf(conditions)} and (
      select soonest.index = wait.index from observations seen join waits soonest using (lobby_id) where ${isCurrent}
      order by least(soonest.due_at, soonest.forfeit_at), soonest.index limit 1
    )
    order by ${deadline}, wait.lobby_id limit ${limit}`.execute(db)
  return rows
}

/** A range of `DEADLINE_ASC`: the lobbies that have a deadline, and then, if there is room, the rest by id. */
export async function readByDeadline(db: Db, search: Search, { limit, after }: Range): Promise<Due[]> {
  const isAmongRest = after !== undefined && BigInt(after[0] ?? 0) >= BEYOND_WORD
  const mayBeDue = !isAmongRest && (phasesOf(search.filter)?.some(isLive) ?? true)
  const due = mayBeDue ? await readDue(db, search, { limit, after }) : []
  if (due.length === limit) return due
  const range = { limit: limit - due.length, after: isAmongRest ? after.slice(1) : undefined }
  const { rows } = await selectLobbies({ ...search, also: sql`${nextDeadline} is null` }, 'ID_ASC', range).execute(db)
  return [...due, ...rows.map((lobby) => ({ ...lobby, deadline: BEYOND_WORD }))]
}
