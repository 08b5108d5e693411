import { type RawBuilder, sql } from 'kysely'

/** -1 while no block is final. */
export const finalizedBlock: RawBuilder<bigint> = sql`coalesce((select finalized_block from chain), -1)`

/**
 * Whether all of an account's results in a token that meet `condition` are final. It reads only those that are not.
 *
 * Three things keep it on its index: the order, where `exists` could search the whole table; the collation, which a
 * `hex` would bring along; and the upper bound, without which the planner takes a third of all results to be recent.
 */
export const areResultsFinal = (
  address: RawBuilder<unknown>,
  token: RawBuilder<unknown>,
  condition: RawBuilder<unknown> = sql`true`,
): RawBuilder<boolean> => sql`(
  select result.block_number from results result
  where result.address = ${address}::citext collate "default" and result.token = ${token}::citext collate "default"
    and result.block_number > ${finalizedBlock} and result.block_number < 9223372036854775807 and ${condition}
  order by result.block_number limit 1
) is null`
