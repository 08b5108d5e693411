import { CompiledQuery } from 'kysely'
import { binaryArray, type ElementType, elementTypes } from './binaryArray.js'
import type { Db } from './connect.js'

/** `text[]` is for lists of hex, which need no quoting. */
export type ColumnType = ElementType | 'numeric' | 'jsonb' | 'text[]' | 'int4[]'

export type Statement = { sql: string; parameters: unknown[] }
export type BulkInsert<Row> = (rows: readonly Row[]) => Statement | undefined

/** Types whose values are converted to be sent. */
const conversions: Partial<Record<ColumnType, { sentAs: ElementType; convert(value: unknown): unknown }>> = {
  bytea: { sentAs: 'bytea', convert: (hex) => Buffer.from(String(hex).slice(2), 'hex') },
  numeric: { sentAs: 'ascii', convert: String },
  jsonb: { sentAs: 'text', convert: JSON.stringify },
  'text[]': { sentAs: 'ascii', convert: (value) => `{${value}}` },
  'int4[]': { sentAs: 'ascii', convert: (value) => `{${value}}` },
}

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)

/**
 * An insert of any number of rows in one statement, with one array parameter for each column. So no batch meets
 * PostgreSQL's limit on parameters, and none needs `COPY`, which the embedded database lacks.
 *
 * @param replaceOn The key on which a row replaces an existing one. A batch must not hold a key twice.
 */
export function bulkInsert<Row>(
  table: string,
  columns: { [Name in keyof Row & string]-?: ColumnType },
  replaceOn?: readonly (keyof Row & string)[],
): BulkInsert<Row> {
  const fields = Object.entries<ColumnType>(columns).map(([key, type]) => ({
    key: key as keyof Row & string,
    name: `"${snakeCase(key)}"`,
    type,
    convert: conversions[type]?.convert,
    sentAs: conversions[type]?.sentAs ?? (type as ElementType),
  }))
  const list = (of: typeof fields, part: (field: (typeof fields)[number], index: number) => string): string =>
    of.map(part).join(', ')
  const keys = fields.filter(({ key }) => replaceOn?.includes(key))
  const rest = fields.filter((field) => !keys.includes(field))
  const onConflict = replaceOn
    ? ` on conflict (${list(keys, ({ name }) => name)}) do update set ${list(rest, ({ name }) => `${name} = excluded.${name}`)}`
    : ''
  // In the select list, the arrays are read in step and never copied into a temporary table.
  const values = list(
    fields,
    ({ type, sentAs }, index) =>
      `unnest($${index + 1}::${elementTypes[sentAs].name}[])${type === sentAs ? '' : `::${type}`}`,
  )
  const sql = `insert into ${table} (${list(fields, ({ name }) => name)}) select ${values}${onConflict}`

  return (rows) => {
    if (rows.length === 0) return undefined
    const columns = fields.map(({ key, type, convert, sentAs }) => ({
      key,
      type,
      convert,
      sentAs,
      cells: new Array(rows.length),
    }))
    // Row by row, each row is fetched from memory once.
    rows.forEach((row, index) => {
      for (const { key, type, convert, cells } of columns) {
        const value = row[key]
        cells[index] = convert && (value !== null || type === 'jsonb') ? convert(value) : value
      }
    })
    const parameters = columns.map(({ sentAs, cells }) => binaryArray(sentAs, cells))
    return { sql, parameters }
  }
}

/**
 * Several writes as one statement, and so one round trip. They all see the tables as they were before it, so no two
 * may touch the same row.
 */
export function together(statements: readonly (Statement | undefined)[]): Statement | undefined {
  const parameters: unknown[] = []
  const parts: string[] = []
  for (const statement of statements) {
    if (!statement) continue
    const sql = statement.sql.replace(/\$(\d+)/g, (_, number) => `$${Number(number) + parameters.length}`)
    parts.push(`part${parts.length} as (${sql})`)
    parameters.push(...statement.parameters)
  }
  return parts.length > 0 ? { sql: `with ${parts.join(', ')} select`, parameters } : undefined
}

export async function runStatements(tx: Db, statements: readonly (Statement | undefined)[]): Promise<void> {
  for (const statement of statements) {
    if (statement) await tx.executeQuery(CompiledQuery.raw(statement.sql, statement.parameters))
  }
}
