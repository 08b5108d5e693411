import { cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { sql } from 'kysely'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { startTestChain } from '../support/chain.js'
import { createCli } from '../support/cli.js'
import { createTestDatabase } from '../support/database.js'
import { caughtUp } from '../support/roles.js'

if (!process.env.TEST_DATABASE_URL)
  throw new Error('TEST_DATABASE_URL is not set. This test needs a PostgreSQL server.')

const MESSAGE = 'The database has migration 9999_next.sql, from a newer Potkeeper. Upgrade this one.\n'

/** It notes each write to any table from then on. */
const NEXT_MIGRATION = `
  create table later_writes (name text);
  create function note_write() returns trigger language plpgsql as
    $$ begin insert into later_writes values (tg_table_name); return null; end $$;
  do $$ declare name text; begin
    for name in select tablename from pg_tables
      where schemaname = 'public' and tablename not in ('later_writes', 'potkeeper_migrations')
    loop
      execute format('create trigger note_write after insert or update or delete on %I
        for each row execute function note_write()', name);
    end loop;
  end $$`

/** The built package, with one more migration. */
function createNextRelease() {
  const folder = mkdtempSync(join(tmpdir(), 'potkeeper-next-'))
  for (const path of ['package.json', 'migrations', 'dist/bin']) cpSync(path, join(folder, path), { recursive: true })
  for (const path of ['node_modules', 'media']) symlinkSync(resolve(path), join(folder, path))
  writeFileSync(join(folder, 'migrations/9999_next.sql'), NEXT_MIGRATION)
  return folder
}

describe('once a newer release has migrated the database', () => {
  let chain, database, release, older, newer
  beforeAll(async () => {
    ;[chain, database] = await Promise.all([startTestChain(), createTestDatabase()])
    const env = { DATABASE_URL: database.url, RPC_URL: chain.rpcUrl, HUB_ADDRESS: chain.hub, POLL_INTERVAL_MS: '20' }
    release = createNextRelease()
    older = createCli({ ...env, KEEPER_PRIVATE_KEY: chain.keeperKey })
    newer = createCli(env, join(release, 'dist/bin/potkeeper.js'))
  })
  afterAll(async () => {
    await Promise.all([older.close(), newer.close()])
    await Promise.all([chain.stop(), database.stop()])
    rmSync(release, { recursive: true })
  })
  const laterWrites = async () => (await sql`select distinct name from later_writes`.execute(database.db)).rows

  it('a busy process and an idle one stop with exit code 2, and write nothing more', async () => {
    const services = ['indexer,replay,workers', 'api'].map((roles) => older.start(['run', '--roles', roles]))
    await Promise.all(services.map((service) => service.url()))
    await caughtUp(chain, database)
    let isBusy = true
    const traffic = (async () => {
      while (isBusy) await chain.writeHub(chain.owner, 'startLobby', await chain.seatBones(), '0x')
    })()

    expect(await newer.run(['migrate'])).toMatchObject({ code: 0, stdout: 'Applied 9999_next.sql.\n' })
    const ended = await Promise.all(services.map(({ exited }) => exited))
    isBusy = false
    await traffic
    expect(ended).toMatchObject(services.map(() => ({ code: 2, stderr: expect.stringContaining(MESSAGE) })))
    expect(await laterWrites()).toEqual([])
  })

  it.each(['run', 'dev --chain-port 0', 'status', 'audit', 'rebuild', 'migrate', 'replay 1', 'divergences'])(
    '`%s` stops at its start',
    async (command) => {
      expect(await older.run(command.split(' '))).toMatchObject({ code: 2, stdout: '', stderr: MESSAGE })
      expect(await laterWrites()).toEqual([])
    },
  )

  it('the newer release goes on from where the older one stopped', async () => {
    await newer.start(['run', '--roles', 'indexer,replay']).url()
    await caughtUp(chain, database)
    expect(await laterWrites()).toContainEqual({ name: 'chain' })
  })
})
