import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { PGlite } from '@electric-sql/pglite'
import pg from 'pg'
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest'
import { packageFile } from '../packageFile.js'
import { type EmbeddedDatabase, startEmbeddedDatabase } from './startEmbeddedDatabase.js'

const scratch = mkdtempSync(join(tmpdir(), 'potkeeper-embedded-'))
const folder = join(scratch, 'database')
afterAll(() => rmSync(scratch, { recursive: true, force: true }))

// The tests' database descends from a first start that was killed while it wrote its files.
beforeAll(async () => {
  const { parent, childPid } = await startParent(folder)
  const draft = join(folder, 'pgdata.draft')
  await vi.waitUntil(() => existsSync(draft), { interval: 1, timeout: 90_000 })
  process.kill(childPid, 'SIGKILL')
  await once(parent, 'exit')
  expect(existsSync(join(folder, 'pgdata'))).toBe(false)

  const database = await startEmbeddedDatabase({ folder })
  await run(database.url, 'create extension citext; create table notes (text citext)')
  await database.stop()
})

async function start(folder: string): Promise<EmbeddedDatabase> {
  const database = await startEmbeddedDatabase({ folder })
  onTestFinished(() => database.stop())
  return database
}

/** Starts the database from a process of its own, which a test can kill. */
async function startParent(folder: string) {
  const script = `
    import { subscribe } from 'node:diagnostics_channel'
    import { startEmbeddedDatabase } from '${pathToFileURL(packageFile('dist/db/embedded/startEmbeddedDatabase.js'))}'
    process.once('disconnect', () => process.exit())
    subscribe('child_process', ({ process: child }) => child.once('spawn', () => process.send(child.pid)))
    process.send((await startEmbeddedDatabase({ folder: process.argv[1] })).url)`
  const parent = spawn(process.execPath, ['--input-type=module', '-e', script, folder], {
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  })
  const [childPid] = await once(parent, 'message')
  return { parent, childPid: childPid as number, url: once(parent, 'message').then(([url]) => url as string) }
}

async function openClient(url: string): Promise<pg.Client> {
  const client = new pg.Client(url).on('error', () => {})
  await client.connect()
  return client
}

async function run(url: string, sql: string): Promise<unknown[]> {
  const client = await openClient(url)
  return (await client.query(sql).finally(() => client.end())).rows
}

it('keeps what was committed through a kill -9, and says how it ended', async () => {
  const first = await start(folder)
  await run(first.url, "insert into notes values ('kept')")
  await (await openClient(first.url)).query("begin; insert into notes values ('lost')")
  process.kill(first.pid, 'SIGKILL')
  expect(await first.exited).toBe('The embedded database ended: its process was killed by SIGKILL.')
  expect(await run((await start(folder)).url, 'select text from notes')).toEqual([{ text: 'kept' }])
})

it('ignores the signals that end its parent, and stops when told to, with a transaction open', async () => {
  const database = await start(folder)
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.kill(database.pid, signal)
  await (await openClient(database.url)).query("begin; insert into notes values ('lost')")
  await database.stop()
  expect(await Promise.race([database.exited, 'stopped'])).toBe('stopped')
  // Postgres removes this file as the last step of a clean shutdown.
  expect(existsSync(join(folder, 'pgdata/postmaster.pid'))).toBe(false)
})

it('closes by itself when its parent is killed', async () => {
  const { parent, url } = await startParent(folder)
  const client = await openClient(await url)
  const ended = new Promise((resolve) => client.once('end', resolve))
  expect(existsSync(join(folder, 'pgdata/postmaster.pid'))).toBe(true)
  parent.kill('SIGKILL')
  await ended
  expect(existsSync(join(folder, 'pgdata/postmaster.pid'))).toBe(false)
})

it('makes a successor wait for an orphan, which ends even in an endless statement', async () => {
  const { parent, url } = await startParent(folder)
  const client = await openClient(await url)
  const order: string[] = []
  const endless = `do $$ begin copy (select 1) to '${PGlite.paths.PGDATA}/busy'; loop end loop; end $$`
  client.query(endless).catch(() => order.push('orphan ended'))
  await expect.poll(() => existsSync(join(folder, 'pgdata/busy'))).toBe(true)
  parent.kill('SIGKILL')
  await start(folder)
  expect([...order, 'successor started']).toEqual(['orphan ended', 'successor started'])
})

it.each([
  ['exits', 'set exit_on_error = on; select 1 / 0', 'division by zero'],
  ['crashes', "select repeat('[', 1000000)::jsonb", 'Maximum call stack size exceeded'],
])('ends, and says why, when Postgres %s', async (_, sql, reason) => {
  const database = await start(folder)
  await expect(run(database.url, sql)).rejects.toThrow()
  expect(await database.exited).toContain(reason)
})

it('names a folder that it cannot create', async () => {
  writeFileSync(join(scratch, 'file'), '')
  const blocked = join(scratch, 'file', 'database')
  await expect(start(blocked)).rejects.toThrow(`The embedded database in ${blocked} could not start: ENOTDIR`)
})

it.each(['global/pg_control', 'PG_VERSION'])('refuses, in one line, a folder that has lost %s', async (file) => {
  const path = join(folder, 'pgdata', file)
  renameSync(path, `${path}.lost`)
  onTestFinished(() => renameSync(`${path}.lost`, path))
  await expect(start(folder)).rejects.toThrow(/^.*files are unusable.*delete it to start afresh\.$/)
})
