import { type RawBuilder, sql } from 'kysely'
import type { TournamentFilter, TournamentOrder } from '../generated/resolvers.js'
import type { ListedDivergence } from '../lists/listDivergences.js'
import type { List } from '../paging/list.js'
import { type PlayerList, player } from '../players/createPlayerPager.js'
import type { Profile, ProfileChange, Tournament } from './sources.js'

const hasJoined = (address: RawBuilder<unknown>): RawBuilder<unknown> =>
  sql`id in (select tournament_id from tournament_entrants entrant where entrant.player = ${address})`

export function listTournaments(filter: TournamentFilter, order: TournamentOrder): List<Tournament> {
  const conditions = [sql`true`]
  if (filter.status) conditions.push(sql`status = ${filter.status}`)
  if (filter.statuses) conditions.push(sql`status = any(${filter.statuses}::text[])`)
  if (filter.game) conditions.push(sql`game = ${filter.game}::citext`)
  if (filter.token) conditions.push(sql`token = ${filter.token}::citext`)
  if (filter.player) conditions.push(hasJoined(sql`${filter.player}::citext`))
  return {
    name: `tournaments(${order})`,
    rows: sql`select * from tournaments where ${sql.join(conditions, sql` and `)}`,
    key: [{ column: 'id', type: 'int8' }],
    descending: order === 'ID_DESC',
  }
}

export function joinedTournaments(filter: TournamentFilter, order: TournamentOrder): PlayerList<Tournament> {
  const list = listTournaments(filter, order)
  return { ...list, rows: sql`${list.rows} and ${hasJoined(player)}` }
}

export const playerProfiles: PlayerList<Profile> = {
  name: 'profiles',
  rows: sql`select * from profiles where profiles.player = ${player}`,
  key: [{ column: 'id', type: 'int8' }],
}

export const profileHistory: List<ProfileChange> = {
  name: 'history',
  rows: sql`select * from profile_changes`,
  key: [{ column: 'position', type: 'int8' }],
  descending: true,
}

export const tournamentDivergences: List<ListedDivergence & { tournamentId: bigint }> = {
  name: 'divergences',
  rows: sql`select * from replay_divergences`,
  key: [
    { column: 'position', type: 'int8' },
    { column: 'kind', type: 'text' },
  ],
}
