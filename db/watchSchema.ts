import { setTimeout as sleep } from 'node:timers/promises'
import { CompiledQuery } from 'kysely'
import { SetupError } from '../engine/setupError.js'
import type { Admit, Db } from './connect.js'
import { MIGRATE_LOCK, RELEASE_LOCK, readMigrations, refuseNewer } from './migrate.js'

export type SchemaWatch = {
  /** For `connect`: no connection is used before it has seen that the database is no newer than this release. */
  admit: Admit
  /** Finds out too in a process that is idle, or whose connections a migration may not end. */
  poll(db: Db, signal: AbortSignal): Promise<void>
}

type Query = (text: string) => Promise<{ rows: Record<string, unknown>[] }>

const POLL_MS = 2000

/**
 * Tells `onNewer` once a newer release has migrated the database. `migrate` ends the connections of older releases
 * before it changes anything, and their next ones are refused here, so none writes to a schema that it does not know.
 */
export function watchSchema(onNewer: (error: SetupError) => void): SchemaWatch {
  const known = readMigrations()

  async function check(query: Query): Promise<void> {
    const { rows: ledger } = await query("select to_regclass('potkeeper_migrations') is not null as found")
    if (!ledger[0]?.found) return
    const { rows } = await query('select name from potkeeper_migrations order by name')
    for (const { name } of rows) refuseNewer(known, String(name))
  }
  const tell = (error: unknown): void => {
    if (error instanceof SetupError) onNewer(error)
  }

  return {
    async admit(client) {
      // In this order, a migration either finds the connection's mark or has ended before the check.
      await client.query(`select pg_advisory_lock_shared(${RELEASE_LOCK}, ${known.length})`)
      await client.query(`select pg_advisory_xact_lock_shared(${MIGRATE_LOCK})`)
      await check((text) => client.query(text)).catch((error) => {
        tell(error)
        throw error
      })
    },
    async poll(db, signal) {
      while (await sleep(POLL_MS, true, { signal }).catch(() => false)) {
        // An outage is for the roles to report.
        await check((text) => db.executeQuery(CompiledQuery.raw(text))).catch(tell)
      }
    },
  }
}
