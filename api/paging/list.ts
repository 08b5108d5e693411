import type { Expression } from 'kysely'

/** A column that a list is ordered by. */
export type KeyColumn<Row> = { column: keyof Row & string; type: 'int8' | 'numeric' | 'text' }

/** Rows in a fixed order, which can be read a page at a time. */
export type List<Row> = {
  /** Clients hold cursors that contain it, so it never changes. */
  name: string
  /** Every row, in any order. */
  rows: Expression<Row>
  /** Unique in the list, so that a row that is added or moves between two pages shifts no other. */
  key: KeyColumn<Row>[]
  descending?: boolean
  /** Where `totalCount` stops counting, in a list that belongs to no lobby. */
  maxCount?: number
  /** In a list that belongs to no lobby, these stand in for the plain statements over `rows`. */
  read?: (range: Range) => Promise<Found<Row>>
  count?: () => Promise<number>
}

/** The rows of a range. A search that gave up before it had them all names the last row that it looked at. */
export type Found<Row> = Row[] & { gaveUpAt?: Row }

/** Up to `limit` rows, from just past the key `after`. */
export type Range = { limit: number; after: string[] | undefined }
