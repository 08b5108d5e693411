import { sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from '../../db/connect.js'
import type { Divergence } from '../../engine/index.js'
import { type DivergenceFilter, passes, withGames } from './divergenceFilter.js'

export type ListedDivergence = Divergence & {
  game: Address | null
  rulesId: string | null
  resolvedAt: Date | null
  resolvedBy: string | null
}

const ROWS_PER_PAGE = 500

/** Only a transcript's divergence has a place. A database that is not migrated yet lacks the columns, hence `found.*`. */
function withoutEmptyPlace(row: ListedDivergence): ListedDivergence {
  const { seat, packet: _packet, instruction: _instruction, opcode: _opcode, operand: _operand, ...rest } = row
  return typeof seat === 'number' ? row : rest
}

/** Only a tournament's divergence names one. */
function withoutEmptyTournament({ tournamentId, ...row }: ListedDivergence): ListedDivergence {
  return tournamentId ? { ...row, tournamentId } : row
}

/** Up to `limit` divergences, newest first. It reads a page at a time, and holds no transaction open between pages. */
export async function* readDivergences(
  db: Db,
  filter: DivergenceFilter,
  limit: number,
): AsyncGenerator<ListedDivergence> {
  const found = await withGames(db)
  let last: ListedDivergence | undefined
  for (let left = limit; left > 0; left -= ROWS_PER_PAGE) {
    const older = last ? sql`(found.position, kind) < (${last.position}, ${last.kind})` : sql`true`
    const { rows } = await sql<ListedDivergence>`
      select found.lobby_id, found.step, kind, event, game, rules_id, diff, engine_value, chain_value, engine_build,
        resolved_at, resolved_by, found.block_number, transaction_hash, found.position, seq, found.*
      from ${found} where ${passes(filter)} and ${older}
      order by found.position desc, kind desc limit ${Math.min(left, ROWS_PER_PAGE)}`.execute(db)
    yield* rows.map(withoutEmptyPlace).map(withoutEmptyTournament)
    if (rows.length < ROWS_PER_PAGE) return
    last = rows.at(-1)
  }
}
