import { type RawBuilder, sql } from 'kysely'
import type { Db } from '../../../db/connect.js'
import { isLive, type LobbyHeader, lobbyPhases } from '../../../engine/index.js'
import type { LobbyPhase } from '../../generated/resolvers.js'
import type { Range } from '../../paging/list.js'
import { allOf, BEYOND_WORD, lobbyConditions, phasesOf } from './lobbyConditions.js'
import { narrowByAccounts } from './narrowByAccounts.js'
import { idBounds, type Search, selectLobbies } from './selectLobbies.js'

type Due = LobbyHeader & { deadline: bigint }

const isCurrent = sql`
  seen.lobby_id = lobbies.id and seen.state_digest = lobbies.state_digest and not seen.pending and seen.problem is null
  and lobbies.phase not in ('RESOLVED', 'CANCELLED')`

const nextDeadline = sql`(
  select min(least(due_at, forfeit_at)) from observations seen join waits using (lobby_id) where ${isCurrent}
)`

/** `Lobby.nextDeadline` as a key. Lobbies that have none sort last. */
export const deadlineKey = sql`coalesce(${nextDeadline}, ${sql.lit(BEYOND_WORD)}::numeric)`

/** Written as `is null`, it would be taken for rare, and every lobby would be sorted. */
const hasNoDeadline = sql`${deadlineKey} >= ${sql.lit(BEYOND_WORD)}::numeric`

/** Up to this many live lobbies are sorted. Among more, a walk along all deadlines soon fills a page. */
const FEW = 50

const livePhases = lobbyPhases.filter(isLive) as LobbyPhase[]

async function sortDue(db: Db, ids: bigint[], { limit, after }: Range): Promise<Due[]> {
  const isPast = after ? sql`(deadline, id) > (${after[0]}::numeric, ${after[1]}::int8)` : sql`true`
  const { rows } = await sql<Due>`
    select * from (select *, ${nextDeadline} as deadline from lobbies where id = any(${ids}::int8[]) offset 0) due
    where deadline is not null and ${isPast} order by deadline, id limit ${sql.lit(limit)}`.execute(db)
  return rows
}

/** Takes each lobby at its soonest wait. Without `offset 0`, the planner would sort every live lobby. */
function selectDue(search: Search, { limit, after }: Range, phase?: LobbyPhase): RawBuilder<Due> {
  const deadline = sql`least(wait.due_at, wait.forfeit_at)`
  const bounds = [...idBounds(search, sql`wait.lobby_id`), sql`${deadline} is not null`]
  if (after) bounds.push(sql`(${deadline}, wait.lobby_id) > (${after[0]}::numeric, ${after[1]}::int8)`)
  if (phase) bounds.push(sql`wait.lobby_phase = any(array[${sql.lit(phase)}])`)
  return sql`
    select lobbies.*, ${deadline} as deadline from waits wait, lateral (
      select * from lobbies where id = wait.lobby_id and ${allOf(lobbyConditions(search.filter))} and (
        select soonest.index = wait.index from observations seen join waits soonest using (lobby_id) where ${isCurrent}
        order by least(soonest.due_at, soonest.forfeit_at), soonest.index limit 1
      ) offset 0
    ) lobbies
    where ${allOf(bounds)}
    order by ${phase ? sql`wait.lobby_phase,` : sql``} ${deadline}, wait.lobby_id limit ${sql.lit(limit)}`
}

/** Some of the live phases are each walked along their own deadlines, and merged. */
async function walkDue(db: Db, search: Search, range: Range): Promise<Due[]> {
  const phases = phasesOf(search.filter) ?? livePhases
  const walks = (phases.length < livePhases.length ? phases : [undefined]).map(
    (phase) => sql`(${selectDue(search, range, phase)})`,
  )
  const { rows } = await sql<Due>`
    select * from (${sql.join(walks, sql` union all `)}) due
    order by deadline, id limit ${sql.lit(range.limit)}`.execute(db)
  return rows
}

/** Statistics cannot tell how many of a filter's lobbies are live, so this looks. */
async function readDue(db: Db, search: Search, range: Range): Promise<Due[]> {
  const phases = (phasesOf(search.filter) ?? livePhases).filter(isLive)
  const live = await narrowByAccounts(db, { ...search, filter: { ...search.filter, phases } })
  const sample = selectLobbies(live, 'ID_DESC', { limit: FEW + 1, after: undefined })
  const { rows } = await sql<{ id: bigint }>`select id from (${sample}) sample`.execute(db)
  if (rows.length > FEW) return walkDue(db, live, range)
  const ids = rows.map(({ id }) => id)
  return ids.length === 0 ? [] : sortDue(db, ids, range)
}

/** A range of `DEADLINE_ASC`: the lobbies that have a deadline, and then, if there is room, the rest by id. */
export async function readByDeadline(db: Db, search: Search, { limit, after }: Range): Promise<Due[]> {
  const isAmongRest = after !== undefined && BigInt(after[0] ?? 0) >= BEYOND_WORD
  const due = isAmongRest ? [] : await readDue(db, search, { limit, after })
  if (due.length === limit) return due
  const range = { limit: limit - due.length, after: isAmongRest ? after.slice(1) : undefined }
  const rest = await narrowByAccounts(db, search)
  const { rows } = await selectLobbies({ ...rest, also: hasNoDeadline }, 'ID_ASC', range).execute(db)
  return [...due, ...rows.map((lobby) => ({ ...lobby, deadline: BEYOND_WORD }))]
}
