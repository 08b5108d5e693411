import { sql } from 'kysely'
import type { DivergenceRow } from '../../db/tables.js'
import { fitsInt8 } from '../fitsInt8.js'
import type { ReplayDivergenceFilter } from '../generated/resolvers.js'
import type { List } from '../paging/list.js'

export type ListedDivergence = DivergenceRow & { resolvedAt: Date | null; resolvedBy: string | null }

export function listDivergences({ lobbyId, kind, game, resolved }: ReplayDivergenceFilter): List<ListedDivergence> {
  const conditions = [sql`true`]
  if (typeof lobbyId === 'bigint') conditions.push(fitsInt8(lobbyId) ? sql`lobby_id = ${lobbyId}` : sql`false`)
  if (kind) conditions.push(sql`kind = ${kind}`)
  if (game) conditions.push(sql`lobby_id in (select id from lobbies where game = ${game}::citext)`)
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
