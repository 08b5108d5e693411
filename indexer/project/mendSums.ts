import { sql } from 'kysely'
import type { Statement } from '../../db/bulkInsert.js'
import type { Db } from '../../db/connect.js'
import {
  addTo,
  changesOf,
  columnsOf,
  dailyTotals,
  dropEmpty,
  playerTotals,
  type Sum,
  signed,
  standings,
} from './sums.js'

const sources: [Sum, string][] = [
  [playerTotals, 'results'],
  [standings, 'results'],
  [dailyTotals, 'settlements join lobbies on id = lobby_id'],
]

async function mend(db: Db, sum: Sum, source: string): Promise<Statement[]> {
  const amounts = ['lobby_count', ...sum.columns]
  // As text, since JSON numbers would lose digits on their way through JavaScript.
  const { rows } = await sql
    .raw<{ drift: string | null }>(`
      select json_agg(drift)::text as drift from (
        select ${sum.key}, ${amounts.map((column) => `sum(${column}) as ${column}`)} from (
          select ${sum.key}, ${amounts.map((column) => `-${column} as ${column}`)} from ${sum.table}
          union all ${changesOf(sum, signed(1, source))}
        ) as term
        group by ${sum.key} having ${amounts.map((column) => `sum(${column}) <> 0`).join(' or ')}
      ) as drift`)
    .execute(db)
  const drift = rows[0]?.drift
  const changes = `select ${columnsOf(sum)} from json_populate_recordset(null::${sum.table}, $1::json)`
  return drift ? [{ sql: addTo(sum, changes), parameters: [drift] }] : []
}

/**
 * The statements that correct sums which someone has damaged: a refold only adds and takes back, so it would keep the
 * damage. This reads all history, and so outside the transaction. What it finds are differences, which stay right
 * through the refold that comes between.
 */
export async function mendSums(db: Db): Promise<Statement[]> {
  const statements: Statement[] = []
  for (const [sum, source] of sources) statements.push(...(await mend(db, sum, source)))
  return statements.length > 0 ? [...statements, { sql: dropEmpty, parameters: [] }] : []
}
