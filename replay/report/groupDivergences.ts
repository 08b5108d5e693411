import { type RawBuilder, sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { type DivergenceFilter, isOfField, passes, withGames } from './divergenceFilter.js'
import type { GroupKey } from './groupKeys.js'

export type DivergenceGroup = Partial<Record<GroupKey | 'rulesId', string | null>> & {
  divergences: number
  open: number
  lobbies: number
  firstLobby: bigint
  firstBlock: bigint
  lastBlock: bigint
}

const columnsOf: Record<GroupKey, string[]> = { game: ['game', 'rules_id'], kind: ['kind'], field: ['field'] }

/** Each divergence once for each field in which it differs, with `*` for every index. */
const withFields = (
  found: RawBuilder<unknown>,
  field: string | undefined,
): RawBuilder<unknown> => sql`${found} left join lateral (
  select distinct regexp_replace(change ->> 'path', '(?<![^.])\\d+(?![^.])', '*', 'g') as field
  from jsonb_array_elements(diff) as change where ${field ? isOfField(field) : sql`true`}) fields on true`

/** The largest `limit` groups. */
export async function groupDivergences(
  db: Db,
  filter: DivergenceFilter,
  keys: readonly GroupKey[],
  limit: number,
): Promise<DivergenceGroup[]> {
  const columns = sql.join(keys.flatMap((key) => columnsOf[key]).map((name) => sql.ref(name)))
  const found = await withGames(db)
  const { rows } = await sql<DivergenceGroup>`
    select ${columns}, count(*)::int as divergences, (count(*) filter (where resolved_at is null))::int as open,
      count(distinct found.lobby_id)::int as lobbies, min(found.lobby_id) as first_lobby,
      min(found.block_number) as first_block, max(found.block_number) as last_block
    from ${keys.includes('field') ? withFields(found, filter.field) : found} where ${passes(filter)}
    group by ${columns} order by divergences desc, ${columns} limit ${limit}`.execute(db)
  return rows
}
