import { type RawBuilder, sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { hasTable } from '../../db/unmigrated.js'

/** Each member that is given narrows the choice. */
export type DivergenceFilter = {
  /** An address, or a rules id. */
  game?: string
  lobby?: bigint
  tournament?: bigint
  /** In any letter case. */
  kind?: readonly string[]
  /** A path or the start of one, in which `*` is any index. */
  field?: string
  /** `rules@version+build`, or the build alone. */
  build?: string
  open?: boolean
  resolved?: boolean
  fromBlock?: bigint
  toBlock?: bigint
}

/** Divergences as `found`, with the `game` of their tournament or lobby. The replay may be ahead of those. */
export async function withGames(db: Db): Promise<RawBuilder<unknown>> {
  const isMigrated = await hasTable(db, 'tournament_replays')
  const ofTournament = isMigrated ? sql`select game from tournaments where id = found.tournament_id` : sql`null`
  return sql`replay_divergences found
    cross join lateral (
      select coalesce((${ofTournament}), (select game from lobbies where id = found.lobby_id)) as game
    ) played left join games on games.address = played.game`
}

/** Whether `change`, an item of a diff, is of this field or of a part of it. */
export function isOfField(field: string): RawBuilder<boolean> {
  const parts = field.split('.').map((part) => (part === '*' ? '\\d+' : part.replace(/[$()*+?[\\\]^{|}]/g, '\\$&')))
  return sql`change ->> 'path' ~* ${`^${parts.join('\\.')}(\\.|$)`}`
}

/** The filter as a condition on `withGames`. */
export function passes(filter: DivergenceFilter): RawBuilder<boolean> {
  const { game, lobby, tournament, kind, field, build, open, resolved, fromBlock, toBlock } = filter
  const conditions = [
    game && (/^0x[0-9a-f]{40}$/.test(game) ? sql`played.game = ${game}` : sql`lower(rules_id) = lower(${game})`),
    lobby !== undefined && sql`found.lobby_id = ${lobby}`,
    tournament !== undefined && sql`found.tournament_id = ${tournament}`,
    kind && sql`kind = any(${kind.map((name) => name.toUpperCase())}::text[])`,
    field && sql`exists (select from jsonb_array_elements(diff) as change where ${isOfField(field)})`,
    build && sql`lower(${build}) in (lower(engine_build), lower(substring(engine_build from '@\\d+\\+(.*)')))`,
    open && sql`resolved_at is null`,
    resolved && sql`resolved_at is not null`,
    fromBlock !== undefined && sql`found.block_number >= ${fromBlock}`,
    toBlock !== undefined && sql`found.block_number <= ${toBlock}`,
  ]
  return sql`${sql.join([sql`true`, ...conditions.filter(Boolean)], sql` and `)}`
}
