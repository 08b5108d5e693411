import { type RawBuilder, sql } from 'kysely'
import type { Hex } from 'viem'

/** These transactions' events, each with its `hash`. `offset 0` keeps the planner to the index, which is of a hash of the hash. */
export const eventsOfTransactions = (hashes: readonly Hex[]): RawBuilder<unknown> => sql`
  unnest(${hashes}::text[]) wanted (hash) join lateral (
    select * from events where hashtextextended(transaction_hash, 0) = hashtextextended(hash, 0) offset 0
  ) event on transaction_hash = hash`
