import { type RawBuilder, sql } from 'kysely'
import { type Address, zeroHash } from 'viem'
import type { LobbyFilter, LobbyPhase } from '../../generated/resolvers.js'

export type Sql = RawBuilder<unknown>

const MAX_INT8 = 2n ** 63n - 1n
/** Above any pot or deadline. */
export const BEYOND_WORD = 2n ** 256n

/** A client's number may be of any size, and a column's may not. */
const clamp = (value: bigint, max: bigint): bigint => (value < 0n ? -1n : value > max ? max : value)
export const asTime = (value: bigint): bigint => clamp(value, MAX_INT8)

export const account = (address: Address): Sql => sql`${sql.lit(address)}::citext`

export const allOf = (conditions: Sql[]): Sql => (conditions.length > 0 ? sql.join(conditions, sql` and `) : sql`true`)

/** The phases that meet all of a filter's conditions. `undefined` if it has none about them. */
export function phasesOf({ phase, phases, joinableBy }: LobbyFilter): LobbyPhase[] | undefined {
  const sets = [phases, phase && [phase], joinableBy && ['WAITING_FOR_PLAYERS' as const]].flatMap((set) =>
    set ? [set] : [],
  )
  return sets[0] && [...new Set(sets[0])].filter((one) => sets.every((set) => set.includes(one)))
}

/**
 * A filter as conditions on `lobbies`. Of `joinableBy`, they hold only the hub's part, and not the game's.
 *
 * Values are literals: statements are prepared, and a plan that was kept for a rare value would ruin a common one.
 */
export function lobbyConditions(filter: LobbyFilter): Sql[] {
  const { game, token, opener, participant, invitee, key, minPot, maxPot, openedFrom, openedTo, joinableBy } = filter
  const phases = phasesOf(filter)
  const conditions: Sql[] = []
  if (phases) conditions.push(phases.length > 0 ? sql`phase in (${sql.join(phases.map(sql.lit))})` : sql`false`)
  if (key)
    conditions.push(
      key === zeroHash ? sql`key = ${sql.lit(key)}` : sql`key = ${sql.lit(key)} and key <> ${sql.lit(zeroHash)}`,
    )
  if (game) conditions.push(sql`game = ${account(game)}`)
  if (token) conditions.push(sql`token = ${account(token)}`)
  if (opener) conditions.push(sql`opener = ${account(opener)}`)
  if (participant)
    conditions.push(sql`id in (select lobby_id from participants where address = ${account(participant)})`)
  if (invitee) conditions.push(sql`id in (select lobby_id from invitees where address = ${account(invitee)})`)
  if (typeof minPot === 'bigint') conditions.push(sql`pot >= ${sql.lit(clamp(minPot, BEYOND_WORD))}::numeric`)
  if (typeof maxPot === 'bigint') conditions.push(sql`pot <= ${sql.lit(clamp(maxPot, BEYOND_WORD))}::numeric`)
  if (typeof openedFrom === 'bigint') conditions.push(sql`opened_at >= ${sql.lit(asTime(openedFrom))}`)
  if (typeof openedTo === 'bigint') conditions.push(sql`opened_at <= ${sql.lit(asTime(openedTo))}`)
  if (joinableBy) {
    conditions.push(sql`(
      not invite_only or (select true from invitees where lobby_id = lobbies.id and address = ${joinableBy}::citext)
    )`)
  }
  if (typeof filter.stuck === 'boolean') {
    const isStuck = sql`exists (
      select from stuck_lobbies where lobby_id = lobbies.id and state_digest = lobbies.state_digest and lobbies.held > 0
    )`
    conditions.push(filter.stuck ? isStuck : sql`not ${isStuck}`)
  }
  return conditions
}
