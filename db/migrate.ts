import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { sql } from 'kysely'
import { SetupError } from '../engine/setupError.js'
import type { Db } from './connect.js'
import { packageFile } from './packageFile.js'

type Migration = { name: string; text: string; checksum: string }

function readMigrations(folder: string): Migration[] {
  const names = readdirSync(folder).filter((name) => name.endsWith('.sql'))
  return names.sort().map((name) => {
    // A checkout on Windows must not count as an edit.
    const text = readFileSync(join(folder, name), 'utf8').replaceAll('\r\n', '\n')
    return { name, text, checksum: createHash('sha256').update(text).digest('hex') }
  })
}

/**
 * Applies the migrations that the database lacks, all or none, and returns their names. Any number of processes may
 * call it at once. It refuses a database that a newer release wrote.
 */
export async function migrate(db: Db, folder = packageFile('migrations')): Promise<string[]> {
  const migrations = readMigrations(folder)
  return db.transaction().execute(async (tx) => {
    await sql`select pg_advisory_xact_lock(hashtext('potkeeper.migrate'))::text`.execute(tx)
    const { rows: ledger } = await sql<{ found: boolean }>`
      select to_regclass('potkeeper_migrations') is not null as found`.execute(tx)
    if (!ledger[0]?.found) await createLedger(tx)
    const { rows: applied } = await sql<Omit<Migration, 'text'>>`
      select name, checksum from potkeeper_migrations`.execute(tx)

    for (const { name, checksum } of applied) {
      const known = migrations.find((migration) => migration.name === name)
      if (!known) throw new SetupError(`The database has migration ${name}, from a newer Potkeeper. Upgrade this one.`)
      if (known.checksum !== checksum) {
        throw new SetupError(`Migration ${name} is not the one that this database applied. Reinstall Potkeeper.`)
      }
    }

    const missing = migrations.filter(({ name }) => !applied.some((row) => row.name === name))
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
