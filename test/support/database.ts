import { randomBytes } from 'node:crypto'
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pg from 'pg'
import { pino } from 'pino'
import { connect, type Db } from '../../db/connect.js'
import { startEmbeddedDatabase } from '../../db/embedded/startEmbeddedDatabase.js'
import { migrate, readMigrations } from '../../db/migrate.js'

export type TestDatabase = { url: string; db: Db; stop(): Promise<void> }

/**
 * An empty database of the test's own: a new one on the PostgreSQL server at `TEST_DATABASE_URL` if that is set, and
 * otherwise an embedded one in memory.
 */
export async function createTestDatabase({ migrated = true } = {}): Promise<TestDatabase> {
  const serverUrl = process.env.TEST_DATABASE_URL
  const database = serverUrl ? await createOnServer(serverUrl) : await startEmbeddedDatabase()
  const db = connect(database.url, pino({ level: 'silent' }))
  const stop = () => db.destroy().finally(() => database.stop())
  try {
    if (migrated) await migrate(db)
  } catch (error) {
    await stop()
    throw error
  }
  return { url: database.url, db, stop }
}

/** One that has had only the first `count` migrations. */
export async function createOlderDatabase(count: number): Promise<TestDatabase> {
  const [database, folder] = [await createTestDatabase({ migrated: false }), mkdtempSync(join(tmpdir(), 'old-'))]
  for (const { name } of readMigrations().slice(0, count)) cpSync(join('migrations', name), join(folder, name))
  await migrate(database.db, folder).finally(() => rmSync(folder, { recursive: true }))
  return database
}

async function createOnServer(serverUrl: string): Promise<Omit<TestDatabase, 'db'>> {
  const name = `potkeeper_test_${randomBytes(8).toString('hex')}`
  await runOnce(serverUrl, `create database ${name}`)
  const url = new URL(serverUrl)
  url.pathname = `/${name}`
  return { url: url.href, stop: () => runOnce(serverUrl, `drop database if exists ${name} with (force)`) }
}

async function runOnce(url: string, statement: string): Promise<void> {
  const client = new pg.Client(url)
  await client.connect()
  await client.query(statement).finally(() => client.end())
}
