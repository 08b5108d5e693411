import type { Expression } from 'kysely'

/** A column that a list is ordered by. */
export type KeyColumn<Row> = { column: keyof Row & string; type: 'int8' | 'text' }

/** Rows in a fixed order, which can be read a page at a time. */
export type List<Row> = {
  /** Clients hold cursors that contain it, so it never changes. */
  name: string
  /** Every row, in any order. */
  rows: Expression<Row>
  /** Unique in the list and fixed for each row, so that a row added between two pages shifts no other. */
  key: KeyColumn<Row>[]
  descending?: boolean
  /** Where `totalCount` stops counting, in a list that belongs to no lobby. */
  maxCount?: number
}

/** Up to `limit` rows, from just past the key `after`. */
export type Range = { limit: number; after: string[] | undefined }
