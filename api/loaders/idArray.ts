import { type RawBuilder, sql } from 'kysely'

/**
 * A batch's ids, for `any` or `unnest`. The subquery hides how many they are. PostgreSQL would otherwise find its plan
 * for one id cheaper than its prepared plan for any number, and plan each time, which costs more than the read.
 */
export const idArray = (ids: readonly bigint[]): RawBuilder<bigint[]> => sql`(select ${ids}::int8[])::int8[]`
