import { type Connection, createConnection, type PageArgs } from './createConnection.js'
import type { KeyColumn, List } from './list.js'

function isPast<Row>(key: KeyColumn<Row>[], row: Row, after: string[]): boolean {
  for (const [i, { column, type }] of key.entries()) {
    const read = type === 'text' ? String : BigInt
    const [value, bound] = [read(String(row[column])), read(after[i] ?? '')]
    if (value !== bound) return value > bound
  }
  return false
}

/** A page of rows that are already here, in ascending order of `key`. */
export function memoryConnection<Row>(
  scope: string,
  key: KeyColumn<Row>[],
  rows: readonly Row[],
  args: PageArgs,
): Connection<Row> {
  return createConnection(
    {
      scope,
      key,
      async read({ limit, after }) {
        const start = after ? rows.findIndex((row) => isPast(key, row, after)) : 0
        return start < 0 ? [] : rows.slice(start, start + limit)
      },
      count: async () => rows.length,
    },
    args,
  )
}

/** The same for one lobby's part of a list, with the cursors that its pager gives. */
export function lobbyPage<Row>(id: bigint, list: List<Row>, rows: readonly Row[], args: PageArgs): Connection<Row> {
  return memoryConnection(`lobby(${id}).${list.name}`, list.key, rows, args)
}
