import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { sql } from 'kysely'
import { SetupError } from '../engine/setupError.js'
import type { Db } from './connect.js'
import { packageFile } from './packageFile.js'

type Migration = { name: string; text: string; checksum: string }

// Keys of advisory locks, which every release must agree on.
/** Held while a database is migrated. */
export const MIGRATE_LOCK = "hashtext('potkeeper.migrate')"
/** Held by each connection, with the number of migrations that its release has as the second key. */
export const RELEASE_LOCK = 0x706f746b

export function readMigrations(folder = packageFile('migrations')): Migration[] {
  const names = readdirSync(folder).filter((name) => name.endsWith('.sql'))
  return names.sort().map((name) => {
    // A checkout on Windows must not count as an edit.
    const text = readFileSync(join(folder, name), 'utf8').replaceAll('\r\n', '\n')
    return { name, text, checksum: createHash('sha256').update(text).digest('hex') }
  })
}

/** The migration of this name, which a database has had. Throws if this release does not have it. */
export function refuseNewer(migrations: readonly Migration[], name: string): Migration {
  const known = migrations.find((migration) => migration.name === name)
  if (known) return known
  throw new SetupError(`The database has migration ${name}, from a newer Potkeeper. Upgrade this one.`)
}

/**
 * Ends what older releases are doing. Their connections go, and `watchSchema` refuses the next. Ingest has a
 * connection of its own, and writes nothing on it without a lease.
 */
async function stopOlderReleases(tx: Db, migrationCount: number): Promise<void> {
  await sql`
    select pg_terminate_backend(pid) from pg_locks join pg_stat_activity using (pid)
    where locktype = 'advisory' and classid = ${RELEASE_LOCK} and objsubid = 2 and objid < ${migrationCount}
      and datname = current_database() and usename = current_user and pid <> pg_backend_pid()`.execute(tx)
  await tx.deleteFrom('leases').execute()
}

/**
 * Applies the migrations that the database lacks, all or none, and returns their names. Any number of processes may
 * call it at once. It refuses a database that a newer release wrote, and for a dry run one that an older release did.
 */
export async function migrate(db: Db, folder?: string, { isDryRun = false } = {}): Promise<string[]> {
  const migrations = readMigrations(folder)
  return db.transaction().execute(async (tx) => {
    await sql`select pg_advisory_xact_lock(${sql.raw(MIGRATE_LOCK)})::text`.execute(tx)
    const { rows: ledger } = await sql<{ found: boolean }>`
      select to_regclass('potkeeper_migrations') is not null as found`.execute(tx)
    if (!ledger[0]?.found) await createLedger(tx)
    const { rows: applied } = await sql<Omit<Migration, 'text'>>`
      select name, checksum from potkeeper_migrations`.execute(tx)

    for (const { name, checksum } of applied) {
      if (refuseNewer(migrations, name).checksum !== checksum) {
        throw new SetupError(`Migration ${name} is not the one that this database applied. Reinstall Potkeeper.`)
      }
    }

    const missing = migrations.filter(({ name }) => !applied.some((row) => row.name === name))
    const isUpgrade = missing.length > 0 && applied.length > 0
    if (isUpgrade && isDryRun)
      throw new SetupError(
        'The database is from an earlier Potkeeper, which could not open it once migrated. Give the dry run a new database, or run `potkeeper migrate` on this one or a copy.',
      )
    if (isUpgrade) await stopOlderReleases(tx, migrations.length)
    for (const { name, text, checksum } of missing) {
      await sql.raw(text).execute(tx)
      await sql`insert into potkeeper_migrations (name, checksum) values (${name}, ${checksum})`.execute(tx)
    }
    return missing.map(({ name }) => name)
  })
}

async function createLedger(tx: Db): Promise<void> {
  await sql`
    create table potkeeper_migrations (
      name text primary key,
      checksum text not null,
      applied_at timestamptz not null default now()
    );
    comment on table potkeeper_migrations is 'The migrations that this database has had.';
    comment on column potkeeper_migrations.name is 'Its file name.';
    comment on column potkeeper_migrations.checksum is 'The SHA-256 of its text.';
    comment on column potkeeper_migrations.applied_at is 'When it was applied.'`.execute(tx)
}
