import { type RawBuilder, sql } from 'kysely'
import type { Address } from 'viem'
import type { DivergenceRow } from '../../db/tables.js'
import { fitsInt8 } from '../fitsInt8.js'
import type { ReplayDivergenceFilter } from '../generated/resolvers.js'
import type { List } from '../paging/list.js'

export type ListedDivergence = DivergenceRow & { resolvedAt: Date | null; resolvedBy: string | null }

/** A tournament's divergence may name its draw's lobby, which is of another game. */
const ofGame = (rows: RawBuilder<unknown>, game: Address): RawBuilder<ListedDivergence> => sql`
  ${rows} and tournament_id is null and lobby_id in (select id from lobbies where game = ${game}::citext)
  union all ${rows} and tournament_id in (select id from tournaments where game = ${game}::citext)`

export function listDivergences(filter: ReplayDivergenceFilter): List<ListedDivergence> {
  const { lobbyId, tournamentId, kind, game, resolved } = filter
  const conditions = [sql`true`]
  if (typeof lobbyId === 'bigint') conditions.push(fitsInt8(lobbyId) ? sql`lobby_id = ${lobbyId}` : sql`false`)
  if (typeof tournamentId === 'bigint') {
    conditions.push(fitsInt8(tournamentId) ? sql`tournament_id = ${tournamentId}` : sql`false`)
  }
  if (kind) conditions.push(sql`kind = ${kind}`)
  if (typeof resolved === 'boolean') conditions.push(resolved ? sql`resolved_at is not null` : sql`resolved_at is null`)
  const rows = sql<ListedDivergence>`select * from replay_divergences where ${sql.join(conditions, sql` and `)}`
  return {
    name: 'replayDivergences',
    rows: game ? ofGame(rows, game) : rows,
    key: [
      { column: 'position', type: 'int8' },
      { column: 'kind', type: 'text' },
    ],
  }
}
