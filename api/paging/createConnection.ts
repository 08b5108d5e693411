import { once } from '../once.js'
import { decodeCursor, encodeCursor } from './cursor.js'
import type { Found, KeyColumn, Range } from './list.js'
import { pageSize } from './pageSize.js'

export type PageArgs = { first?: number | null; after?: string | null }

/** One page of a list. It reads nothing until a field asks, and nothing twice. */
export type Connection<Row> = {
  page: () => Promise<{ rows: Row[]; hasNextPage: boolean; gaveUpAt?: Row | undefined }>
  count: () => Promise<number>
  cursorOf(row: Row): string
  hasPreviousPage: boolean
}

type Source<Row> = {
  /** Names the list in its cursors. */
  scope: string
  key: KeyColumn<Row>[]
  read: (range: Range) => Promise<Found<Row>>
  count: () => Promise<number>
}

export function createConnection<Row>({ scope, key, read, count }: Source<Row>, args: PageArgs): Connection<Row> {
  const size = pageSize(args.first)
  const after = typeof args.after === 'string' ? decodeCursor(scope, key, args.after) : undefined
  return {
    page: once(async () => {
      const rows = await read({ limit: size + 1, after })
      const { gaveUpAt } = rows
      return { rows: rows.slice(0, size), hasNextPage: rows.length > size || gaveUpAt !== undefined, gaveUpAt }
    }),
    count: once(count),
    cursorOf: (row) => encodeCursor(scope, key, row),
    hasPreviousPage: after !== undefined,
  }
}
