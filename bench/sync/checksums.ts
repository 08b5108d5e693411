import type { Client } from 'pg'
import { type Contestant, type TableName, tableNames } from './contestant.js'

export type Columns = Record<TableName, string[]>

/** The columns of Potkeeper's tables, which are the ones to compare. */
export async function readColumns(client: Client): Promise<Columns> {
  const entries: [TableName, string[]][] = []
  for (const table of tableNames) {
    const { fields } = await client.query(`select * from ${table} limit 0`)
    entries.push([table, fields.map(({ name }) => name)])
  }
  return Object.fromEntries(entries) as Columns
}

/** Each table's row count, and a sum of its rows' hashes, which no order of rows changes. */
export async function readChecksums(
  client: Client,
  { tables }: Contestant,
  columns: Columns,
): Promise<Record<string, string>> {
  const checksums: Record<string, string> = {}
  for (const table of tableNames) {
    const row = columns[table]
      .map((column) => `coalesce(lower("${column}"::text), 'null') collate "C"`)
      .join(` || '|' || `)
    const { rows } = await client.query(
      `select count(*) || ':' || coalesce(sum(('x' || left(md5(${row}), 15))::bit(60)::bigint), 0) as checksum
       from (${tables[table]}) as compared`,
    )
    checksums[table] = rows[0].checksum
  }
  return checksums
}
