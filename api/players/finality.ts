import { type RawBuilder, sql } from 'kysely'

/** -1 while no block is final. */
export const finalizedBlock: RawBuilder<bigint> = sql`coalesce((select finalized_block from chain), -1)`

/**
 * Whether all of an account's results in a token that meet `condition` are final. It reads only those that are not:
 * with `exists` in place of the order, the planner could search the whole table for one. The index takes no value
 * that still has the collation of `hex`.
 */
export const areResultsFinal = (
  address: RawBuilder<unknown>,
  token: RawBuilder<unknown>,
  condition: RawBuilder<unknown> = sql`true`,
): RawBuilder<boolean> => sql`(
  select result.block_number from results result
  where result.address = ${address}::citext collate "default" and result.token = ${token}::citext collate "default"
    and result.block_number > ${finalizedBlock} and ${condition}
  order by result.block_number limit 1
) is null`
