import { type RawBuilder, sql } from 'kysely'
import { type Address, zeroHash } from 'viem'
import { isLive, type LobbyHeader } from '../../../engine/index.js'
import type { LobbyFilter, LobbyOrder } from '../../generated/resolvers.js'
import type { Range } from '../../paging/list.js'
import { account, allOf, lobbyConditions, phasesOf, type Sql } from './lobbyConditions.js'

/** A filter, and the ids that it has been narrowed to. `also` is a further condition on `lobbies`. */
export type Search = { filter: LobbyFilter; fromId?: bigint | undefined; toId?: bigint | undefined; also?: Sql }

type Order = Exclude<LobbyOrder, 'DEADLINE_ASC'>

/** The first column of the index that a page is read along, and the filter that is then left to check. */
type Lead = { column: string; value: Sql; rest: LobbyFilter; table?: 'participants' | 'invitees' }

export function idBounds({ fromId, toId }: Search, id: Sql): Sql[] {
  const bounds = [
    fromId === undefined ? [] : sql`${id} >= ${sql.lit(fromId)}`,
    toId === undefined ? [] : sql`${id} <= ${sql.lit(toId)}`,
  ]
  return bounds.flat()
}

/** The likeliest to be rare comes first. Several phases make several leads, whose pages are merged. */
function leadsOf(filter: LobbyFilter, isByPot: boolean): (Lead | undefined)[] {
  const by = (name: 'opener' | 'game' | 'token' | 'participant' | 'invitee'): Lead => ({
    column: name,
    value: account(filter[name] as Address),
    rest: { ...filter, [name]: null },
  })
  const phases = phasesOf(filter)
  const byPhase = phases?.map((phase): Lead | undefined => ({
    column: 'phase',
    value: sql.lit(phase),
    rest: { ...filter, phase: null, phases: null },
  }))
  const areFew = byPhase?.length && !phases?.includes('RESOLVED')
  if (filter.stuck || (filter.key && filter.key !== zeroHash)) return [undefined]
  if (isByPot) return areFew ? byPhase : [filter.token ? by('token') : undefined]
  // An account's history only grows, and the live lobbies do not.
  if (areFew && phases?.every(isLive)) return byPhase
  if (filter.invitee) return [{ ...by('invitee'), column: 'member.address', table: 'invitees' }]
  if (filter.participant) return [{ ...by('participant'), column: 'member.address', table: 'participants' }]
  if (filter.opener) return [by('opener')]
  if (areFew) return byPhase
  if (filter.game) return [by('game')]
  if (filter.token) return [by('token')]
  return byPhase?.length ? byPhase : [undefined]
}

/**
 * The statement for a range of lobbies.
 *
 * Given `game = x order by id`, PostgreSQL takes the matches to be evenly spread, and may walk all lobbies by id. They
 * never are: live lobbies are new, and a retired game's are old. Written `game = any(array[x]) order by game, id`, the
 * order can come only from the game's own index. The planner is still free to sort what a rarer condition finds.
 */
export function selectLobbies(search: Search, order: Order, { limit, after }: Range): RawBuilder<LobbyHeader> {
  const isByPot = order.startsWith('POT')
  const [direction, past] = order.endsWith('DESC') ? [sql`desc`, sql`<`] : [sql`asc`, sql`>`]
  const orderBy = (columns: Sql[]): Sql => sql.join(columns.map((column) => sql`${column} ${direction}`))
  const keyOf = (id: Sql): Sql[] => (isByPot ? [sql`pot`, id] : [id])

  if (search.filter.stuck && !isByPot) {
    // Without `offset 0`, the planner would sort every stuck lobby.
    const id = sql`report.lobby_id`
    const bounds = [...idBounds(search, id), ...(after ? [sql`${id} ${past} ${after[0]}::int8`] : [])]
    const conditions = [...lobbyConditions(search.filter), ...(search.also ? [search.also] : [])]
    return sql`
      select lobbies.* from stuck_lobbies report,
        lateral (select * from lobbies where id = ${id} and ${allOf(conditions)} offset 0) lobbies
      where ${allOf(bounds)} order by ${orderBy([id])} limit ${sql.lit(limit)}`
  }

  const pages = leadsOf(search.filter, isByPot).map((lead) => {
    const id = lead?.table ? sql`member.lobby_id` : sql`id`
    const conditions = [...lobbyConditions(lead?.rest ?? search.filter), ...idBounds(search, id)]
    if (search.also) conditions.push(search.also)
    if (lead) conditions.push(sql`${sql.ref(lead.column)} = any(array[${lead.value}])`)
    if (after) {
      const cursor = isByPot ? sql`${after[0]}::numeric, ${after[1]}::int8` : sql`${after[0]}::int8`
      conditions.push(sql`(${sql.join(keyOf(id))}) ${past} (${cursor})`)
    }
    const joined = lead?.table ? sql`join ${sql.table(lead.table)} member on member.lobby_id = id` : sql``
    return sql<LobbyHeader>`
      select lobbies.* from lobbies ${joined} where ${allOf(conditions)}
      order by ${orderBy(lead ? [sql.ref(lead.column), ...keyOf(id)] : keyOf(id))} limit ${sql.lit(limit)}`
  })
  if (pages[0] && pages.length === 1) return pages[0]
  const merged = sql.join(
    pages.map((page) => sql`(${page})`),
    sql` union all `,
  )
  return sql`${merged} order by ${orderBy(keyOf(sql`id`))} limit ${sql.lit(limit)}`
}
