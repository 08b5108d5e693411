import { type RawBuilder, sql } from 'kysely'

/** Some lobbies, as a condition on whichever column holds a lobby's id. */
export type LobbySelection = (column: string) => RawBuilder<boolean>

export const lobbiesIn =
  (ids: readonly bigint[]): LobbySelection =>
  (column) =>
    sql`${sql.ref(column)} = any(${ids}::bigint[])`

/** From `from` up to, and not including, `to`; or with no end. */
export const lobbiesFrom =
  (from: bigint, to: bigint | null): LobbySelection =>
  (column) =>
    to === null ? sql`${sql.ref(column)} >= ${from}` : sql`${sql.ref(column)} >= ${from} and ${sql.ref(column)} < ${to}`
