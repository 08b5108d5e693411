import { setTimeout } from 'node:timers/promises'
import type { Session } from './front/shareSession.js'
import { encode, FromClient, FromServer, HEADER_BYTES } from './front/wire.js'

const INTERVAL_MS = 5_000

// The thresholds for tables are autovacuum's defaults. ANALYZE skips pg_statistic, which would stay due for ever.
const DUE_COMMANDS = `
  select format('%s %s', command, oid::regclass)
  from pg_class, lateral (
    select case
      when pg_stat_get_dead_tuples(oid) > 50 + 0.2 * reltuples then 'vacuum (analyze)'
      when pg_stat_get_mod_since_analyze(oid) > 50 + 0.1 * reltuples and relname <> 'pg_statistic' then 'analyze'
    end as command
  ) due
  where relkind in ('r', 'm') and command is not null
  union all
  select 'checkpoint' from pg_control_checkpoint() where pg_current_wal_insert_lsn() - redo_lsn > 32 * 1024 * 1024`

/**
 * Does the work of the background processes that PGlite lacks, for ever. Without it the planner has no statistics,
 * dead rows pile up, and the write-ahead log grows until the next stop.
 */
export async function maintain(session: Session): Promise<never> {
  for (;;) {
    await setTimeout(INTERVAL_MS)
    // One turn each lets clients in between. A command that fails, as on a table since dropped, is simply passed over.
    for (const command of await readColumn(session, DUE_COMMANDS)) await readColumn(session, command)
  }
}

async function readColumn(session: Session, sql: string): Promise<string[]> {
  const answer: Buffer[] = []
  const turn = await session.takeTurn({ channels: new Set(), send: (messages) => answer.push(...messages) })
  turn.run(encode(FromClient.Query, sql))
  turn.end()
  // A row's only value follows the count of its columns and the value's length.
  return answer.filter(([type]) => type === FromServer.DataRow).map((row) => row.toString('utf8', HEADER_BYTES + 6))
}
