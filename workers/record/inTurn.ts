import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { fenced, type Lease } from '../../db/leases.js'

/**
 * A transaction on the keeper's records. Across all processes these run one at a time, so a nonce, a duty and a budget
 * are each given out once, and none can deadlock with another. It must not wait for the network.
 *
 * @param lease Held by a planner, whose word counts only while it leads.
 */
export function inTurn<T>(db: Db, write: (tx: Db) => Promise<T>, lease?: Lease): Promise<T> {
  async function locked(tx: Db): Promise<T> {
    await sql`select pg_advisory_xact_lock(hashtext('potkeeper.keeper'))::text`.execute(tx)
    return write(tx)
  }
  return lease ? fenced(db, lease, locked) : db.transaction().execute(locked)
}
