import { type RawBuilder, sql } from 'kysely'

/** Any number of rows as one parameter: `from ${asRows(rows, 'r', { id: 'text' })}`. Keys are the columns' names. */
export function asRows<Column extends string>(
  rows: readonly Record<NoInfer<Column>, unknown>[],
  alias: string,
  types: Record<Column, string>,
): RawBuilder<unknown> {
  const json = JSON.stringify(rows, (_, value) => (typeof value === 'bigint' ? String(value) : value))
  const columns = Object.entries(types).map(([name, type]) => `${name} ${type}`)
  return sql`jsonb_to_recordset(${json}::jsonb) as ${sql.raw(`${alias} (${columns.join(', ')})`)}`
}
