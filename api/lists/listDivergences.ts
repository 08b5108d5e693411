import { sql } from 'kysely'
import type { DivergenceRow } from '../../db/tables.js'
import { fitsInt8 } from '../fitsInt8.js'
import type { ReplayDivergenceFilter } from '../generated/resolvers.js'
import type { List } from '../paging/list.js'

export type ListedDivergence = DivergenceRow & { resolvedAt: Date | null; resolvedBy: string | null }

export function listDivergences(filter: ReplayDivergenceFilter): List<ListedDivergence> {
  const { lobbyId, tournamentId, kind, game, resolved } = filter
  const conditions = [sql`true`]
  if (typeof lobbyId === 'bigint') conditions.push(fitsInt8(lobbyId) ? sql`lobby_id = ${lobbyId}` : sql`false`)
  if (typeof tournamentId === 'bigint') {
    conditions.push(fitsInt8(tournamentId) ? sql`tournament_id = ${tournamentId}` : sql`false`)
  }
  if (kind) conditions.push(sql`kind = ${kind}`)
  if (game) {
    // A tournament's divergence may name its draw's lobby, which is of another game.
    conditions.push(sql`coalesce(
      (select game from tournaments where id = tournament_id), (select game from lobbies where id = lobby_id)
    ) = ${game}::citext`)
  }
  if (typeof resolved === 'boolean') conditions.push(resolved ? sql`resolved_at is not null` : sql`resolved_at is null`)
  return {
    name: 'replayDivergences',
    rows: sql`select * from replay_divergences where ${sql.join(conditions, sql` and `)}`,
    key: [
      { column: 'position', type: 'int8' },
      { column: 'kind', type: 'text' },
    ],
  }
}
