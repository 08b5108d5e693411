import { type RawBuilder, sql } from 'kysely'
import type { List, Range } from './list.js'

/** The list's order, for an `order by`. */
export function orderOf<Row>({ key, descending }: List<Row>): RawBuilder<unknown> {
  return sql.join(key.map(({ column }) => sql`${sql.ref(column)} ${descending ? sql`desc` : sql`asc`}`))
}

/** The statement that reads a range of those of a list's rows that meet `condition`. */
export function selectRange<Row>(
  list: List<Row>,
  { limit, after }: Range,
  condition?: RawBuilder<unknown>,
): RawBuilder<Row> {
  const columns = sql.join(list.key.map(({ column }) => sql.ref(column)))
  const values = sql.join(list.key.map(({ type }, i) => sql`${after?.[i]}::${sql.raw(type)}`))
  const isPastCursor = after ? sql`(${columns}) ${list.descending ? sql`<` : sql`>`} (${values})` : sql`true`
  // A literal lets PostgreSQL keep one plan. That suits an owner's rows, but the best plan for a filter follows its values.
  const most = condition ? sql.lit(limit) : limit
  return sql`
    select * from (${list.rows}) list
    where ${condition ?? sql`true`} and ${isPastCursor}
    order by ${orderOf(list)} limit ${most}`
}
