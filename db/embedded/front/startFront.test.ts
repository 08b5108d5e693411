import { execFile, spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { connect as openSocket } from 'node:net'
import { promisify } from 'node:util'
import { createPostgresBackend, Queue, Worker } from 'bullmq'
import pg from 'pg'
import { pino } from 'pino'
import { DataSource } from 'typeorm'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { connect } from '../../connect.js'
import { migrate } from '../../migrate.js'
import { type EmbeddedDatabase, startEmbeddedDatabase } from '../startEmbeddedDatabase.js'
import { encode, FromClient, PROTOCOL_3_0 } from './wire.js'

let database: EmbeddedDatabase
let pool: pg.Pool

beforeAll(async () => {
  database = await startEmbeddedDatabase({ idleInTransactionMs: 2_000 })
  pool = new pg.Pool({ connectionString: database.url, max: 12 })
  await pool.query('create table notes (text text)')
})

afterAll(async () => {
  await pool.end()
  await database.stop()
})

async function openClient(config: pg.ClientConfig = {}) {
  const client = new pg.Client({ connectionString: database.url, ...config })
  const heard: string[] = []
  client.on('error', () => {})
  client.on('notification', ({ channel, payload }) => heard.push(`${channel}:${payload}`))
  await client.connect()
  onTestFinished(() => client.end())
  return Object.assign(client, { heard })
}

/** A connection for what `pg` would never send. */
function openRaw() {
  const socket = openSocket(Number(new URL(database.url).port), '127.0.0.1')
  let received = ''
  socket.on('data', (chunk) => {
    received += chunk.toString('latin1')
  })
  onTestFinished(() => void socket.destroy())
  const receives = (text: string) => expect.poll(() => received, { interval: 5 }).toContain(text)
  return { socket, receives, closed: once(socket, 'close') }
}

const packet = (...fields: (number | string)[]) => encode(0, ...fields).subarray(1)
const IDLE = 'Z\0\0\0\x05I'

async function logInRaw(version = PROTOCOL_3_0, raw = openRaw()) {
  raw.socket.write(packet(version, 'user', 'postgres', ''))
  raw.socket.write(encode(FromClient.Password, new URL(database.url).password))
  await raw.receives(IDLE)
  return raw
}

/** Parse, Bind, Execute and Flush, with no Sync. */
function unsyncedBatch(sql: string): Buffer {
  return Buffer.concat([
    encode(FromClient.Parse, '', sql, Buffer.alloc(2)),
    encode(FromClient.Bind, '', '', Buffer.alloc(6)),
    encode(FromClient.Execute, '', 0),
    encode(FromClient.Flush),
  ])
}

async function readValue(sql: string, values: unknown[] = [], client: pg.Pool | pg.Client = pool) {
  return (await client.query({ text: sql, values, rowMode: 'array' })).rows[0]?.[0]
}

const hasNote = (text: string) => readValue('select exists (select from notes where text = $1)', [text])

describe('sharing the session', () => {
  it('gives each pooled client its own rows, amid transactions and errors', async () => {
    await pool.query('create table marks (id int)')
    const ids = Array.from({ length: 600 }, (_, id) => id)
    const answers = ids.map(async (id) => {
      if (id % 3 === 0) return readValue('select $1::int', [id])
      if (id % 3 === 1)
        return readValue('select $1::int', [`x${id}`]).catch((error) => Number(/\d+/.exec(error.message)))
      const client = await pool.connect()
      await client.query('begin')
      const { rows } = await client.query('insert into marks values ($1) returning id', [id])
      await client.query(id % 2 === 0 ? 'commit' : 'rollback')
      client.release()
      return rows[0].id
    })
    expect(await Promise.all(answers)).toEqual(ids)
    expect(await readValue('select array_agg(id order by id) from marks')).toEqual(ids.filter((id) => id % 6 === 2))
  })

  it('lets a client in while another has a long pipeline', async () => {
    await pool.query('create sequence turns')
    const other = await openClient()
    const { socket, receives } = await logInRaw()
    const step = encode(FromClient.Query, "select 'turn ' || nextval('turns')")
    socket.write(encode(FromClient.Query, 'begin'))
    await receives('BEGIN')
    const turn = readValue("select nextval('turns')::int", [], other)
    socket.write(Buffer.concat([encode(FromClient.Query, 'commit'), ...Array(200).fill(step)]))
    expect(await turn).toBeLessThan(5)
    await receives('turn 201')
  })

  it('rolls back a client that disconnects in a transaction', async () => {
    const client = await openClient()
    await client.query("begin; insert into notes values ('abandoned')")
    const seen = hasNote('abandoned')
    client.connection.stream.destroy()
    expect(await seen).toBe(false)
  })

  it.each([
    ['has gone well', "select 'so far so good'", 'so far so good'],
    ['has failed', 'select 1 / 0', 'division by zero'],
  ])('rolls back a client that disconnects in a batch that %s', async (_, sql, answer) => {
    const { socket, receives } = await logInRaw()
    socket.write(Buffer.concat([unsyncedBatch("insert into notes values ('half')"), unsyncedBatch(sql)]))
    await receives(answer)
    socket.destroy()
    expect(await hasNote('half')).toBe(false)
  })

  it('disconnects a client that idles in a transaction, and no other idle client', async () => {
    const [idler, bystander] = [await openClient(), await openClient()]
    await bystander.query('select 1')
    const dropped = once(idler, 'error')
    await idler.query("begin; insert into notes values ('idle')")
    expect(await dropped).toMatchObject([{ code: '25P03' }])
    expect(await readValue("select count(*)::int from notes where text = 'idle'", [], bystander)).toBe(0)
  })

  it('keeps a failed transaction failed until its client ends it', async () => {
    const client = await openClient()
    await client.query('begin')
    await expect(client.query('select 1 / $1', [0])).rejects.toMatchObject({ code: '22012' })
    await expect(client.query('select $1::int', [1])).rejects.toMatchObject({ code: '25P02' })
    await client.query('rollback')
    expect(await readValue('select $1::int', [1], client)).toBe(1)
  })

  it.each([
    'set search_path = nowhere',
    "select set_config('search_path', 'nowhere', false), set_config('role', 'pg_monitor', false)",
    'set session authorization pg_monitor',
    'set session characteristics as transaction read only',
    'create temporary table notes (other int)',
    'discard all',
  ])("shields others from a client's startup parameters and from: %s", async (sql) => {
    const client = await openClient({ options: '-c search_path=elsewhere', application_name: 'intruder' })
    await client.query(sql)
    const state = "select array[current_setting('search_path'), current_setting('application_name'), current_user]"
    expect(await readValue(state)).toEqual(['public, bullmq', '', 'postgres'])
    await pool.query("insert into notes (text) values ('shielded')")
  })

  it("never runs one client's named statement for another", async () => {
    const [first, second] = [await openClient(), await openClient()]
    await first.query({ name: 'same', text: 'select 1 as n' })
    expect((await second.query({ name: 'same', text: 'select 2 as n' })).rows).toEqual([{ n: 2 }])
    await expect(first.query({ name: 'same', text: 'select 1 as n' })).rejects.toThrow('does not exist')
  })
})

describe('notifications', () => {
  /** An answer comes after every notification that was sent before it. */
  async function heardBy(...clients: Awaited<ReturnType<typeof openClient>>[]) {
    await Promise.all(clients.map((client) => client.query('select 1')))
    return clients.map((client) => client.heard)
  }

  it('reach the listeners of the channel, the sender among them, once committed', async () => {
    const [sender, listener, other] = [await openClient(), await openClient(), await openClient()]
    await sender.query('listen news')
    await listener.query('-- A comment.\nLISTEN "news";')
    await other.query('listen weather')
    await sender.query("begin; notify news, 'never'; rollback")
    await sender.query("select pg_notify('news', $1)", ['one'])
    await other.query("notify news, 'two'")
    const both = ['news:one', 'news:two']
    expect(await heardBy(sender, listener, other)).toEqual([both, both, []])
  })

  it('go on for the others when a client stops listening or leaves', async () => {
    const [stays, stops, leaves] = [await openClient(), await openClient(), await openClient()]
    for (const client of [stays, stops, leaves]) await client.query('listen news')
    await stops.query("unlisten *; notify news, 'one'")
    await leaves.query('discard all')
    await leaves.end()
    await pool.query("notify news, 'two'")
    expect(await heardBy(stays, stops)).toEqual([['news:one', 'news:two'], []])
  })

  it('follow only a LISTEN that was committed', async () => {
    const [client, other] = [await openClient(), await openClient()]
    await other.query('listen a; listen b; listen c')
    await client.query('begin; listen a; rollback')
    await expect(client.query('listen b; select 1 / 0')).rejects.toThrow()
    await client.query('begin; listen c; savepoint s; rollback to s; commit')
    await pool.query('notify a; notify b; notify c')
    expect(await heardBy(client)).toEqual([['c:']])
  })
})

describe('the protocol', () => {
  it('refuses a wrong password', async () => {
    const url = Object.assign(new URL(database.url), { password: 'wrong' })
    await expect(new pg.Client(url.href).connect()).rejects.toMatchObject({ code: '28P01' })
  })

  it('declines encryption and newer versions of the protocol, and carries on', async () => {
    const raw = openRaw()
    raw.socket.write(Buffer.concat([packet(80877104), packet(80877103)]))
    await logInRaw(PROTOCOL_3_0 + 2, raw)
    await raw.receives('NNv')
  })

  it('hangs up on a cancel request', async () => {
    const { socket, closed } = openRaw()
    socket.write(packet(80877102, 42, 0))
    await closed
  })

  it('carries megabytes of binary parameters and of rows', async () => {
    const bytes = randomBytes(8 * 1024 * 1024)
    expect(bytes.equals(await readValue('select $1::bytea', [bytes]))).toBe(true)
  })

  it.each([
    ['is too large', Buffer.from('Q\x10\0\0\0', 'latin1'), 'limit of 134217728'],
    ['has an impossible length', Buffer.from('Q\0\0\0\x01', 'latin1'), 'invalid message length'],
    ['has an unknown type', encode(63), 'invalid frontend message type'],
  ])('disconnects only the sender of a message that %s', async (_, message, reason) => {
    const { socket, receives, closed } = await logInRaw()
    socket.write(message)
    await Promise.all([receives(reason), closed])
    expect(await readValue('select 1')).toBe(1)
  })

  it.each([
    ['copy notes from stdin', 'does not support it'],
    [`select 1${' + 1'.repeat(50_000)}`, 'stack depth limit exceeded'],
    ["create function deep() returns int language plpgsql as 'begin return deep(); end'; select deep()", 'stack depth'],
  ])('answers what would crash PGlite with an error (%#)', async (sql, reason) => {
    const client = await openClient()
    await expect(client.query(sql)).rejects.toThrow(reason)
    expect(await readValue('select 1', [], client)).toBe(1)
  })
})

describe('real clients', () => {
  it('migrates, once', async () => {
    const db = connect(database.url, pino({ level: 'silent' }))
    onTestFinished(() => db.destroy())
    expect(await migrate(db)).toContain('0001_core.sql')
    expect(await migrate(db)).toEqual([])
  })

  it("runs BullMQ's jobs as they come, with its tables in its own schema", async () => {
    const publicTables = "select count(*) from pg_tables where schemaname = 'public'"
    const before = await readValue(publicTables)
    const connection = { connectionString: database.url, migrate: true }
    const queue = new Queue('duties', { connection }, createPostgresBackend)
    // With so slow a poll, only a notification can wake it in time.
    const worker = new Worker(
      'duties',
      async (job) => job.data * 2,
      { connection, drainDelay: 60 },
      createPostgresBackend,
    )
    onTestFinished(() => worker.close().then(() => queue.close()))
    await Promise.all([queue.waitUntilReady(), worker.waitUntilReady()])

    const started = performance.now()
    for (let n = 1; n <= 10; n++) {
      const completed = new Promise((resolve) => worker.once('completed', (_, result) => resolve(result)))
      await queue.add('double', n)
      expect(await completed).toBe(n * 2)
    }
    expect(performance.now() - started).toBeLessThan(10_000)
    expect(await readValue('select count(*)::int from bullmq.job')).toBe(10)
    expect(await readValue(publicTables)).toBe(before)
  })

  it('serves TypeORM', async () => {
    const source = await new DataSource({ type: 'postgres', url: database.url }).initialize()
    onTestFinished(() => source.destroy())
    const rows = await source.transaction('SERIALIZABLE', (manager) => manager.query('select $1::int as n', [7]))
    expect(rows).toEqual([{ n: 7 }])
  })

  it.skipIf(spawnSync('psql', ['--version']).error)('serves psql', async () => {
    const { stdout } = await promisify(execFile)('psql', ['-X', '-c', '\\d', '-c', '\\d notes', database.url])
    expect(stdout).toMatch(/public \| notes[\s\S]*text +\| text/)
  })
})

it('vacuums, analyses and checkpoints by itself', async () => {
  const start = await readValue('select pg_current_wal_insert_lsn()')
  await pool.query(`
    create table churn as select generate_series(1, 1000) as n;
    delete from churn where n > 100;
    select pg_logical_emit_message(true, 'filler', repeat('x', 1024 * 1024)) from generate_series(1, 33)`)
  const done = `
    select vacuum_count > 0 and analyze_count > 0 and redo_lsn > $1
    from pg_stat_user_tables, pg_control_checkpoint() where relname = 'churn'`
  await expect.poll(() => readValue(done, [start])).toBe(true)
})
