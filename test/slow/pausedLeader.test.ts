import { sql } from 'kysely'
import pg from 'pg'
import { expect, it, onTestFinished } from 'vitest'
import { connectionOptions } from '../../db/connect.js'
import { FENCE_SQL, tryLease } from '../../db/leases.js'
import { bonesConfig, log, startTestChain } from '../support/chain.js'
import { createCli } from '../support/cli.js'
import { createTestDatabase } from '../support/database.js'
import { caughtUp } from '../support/roles.js'
import { createReference, readTables } from '../support/tables.js'

if (!process.env.TEST_DATABASE_URL) {
  throw new Error(
    'TEST_DATABASE_URL is not set. This test needs a PostgreSQL server, as the embedded database has one session: ' +
      'run `. scripts/servers.sh; start_servers "$(mktemp -d)"; export TEST_DATABASE_URL=$SERVER_DATABASE_URL`.',
  )
}

const logsForEachRole = (service, words) =>
  Promise.all(['indexer', 'replay'].map((role) => service.waitFor(new RegExp(`${words}.* the ${role} role`))))

it('replaces a leader that is paused inside its transactions, which wakes to write nothing', async () => {
  const [chain, database, reference] = await Promise.all([startTestChain(), createTestDatabase(), createReference()])
  const cli = createCli({
    DATABASE_URL: database.url,
    RPC_URL: chain.rpcUrl,
    HUB_ADDRESS: chain.hub,
    POLL_INTERVAL_MS: '50',
    LEASE_SECONDS: '4',
  })
  const leader = cli.start(['run'])
  const blocker = new pg.Client(database.url)
  onTestFinished(async () => {
    // A paused process would not hear SIGTERM.
    await Promise.all([leader.stop('SIGKILL'), blocker.end()])
    await cli.close()
    await Promise.all([chain.stop(), database.stop(), reference.stop()])
  })
  const select = async (query) => (await query.execute(database.db)).rows
  const sessions = async (where) =>
    (await select(sql`select pid from pg_stat_activity where datname = current_database() and ${where}`))
      .map(({ pid }) => pid)
      .sort()
  const blocked = () => sessions(sql`wait_event_type = 'Lock'`)

  await Promise.all([leader.url(), blocker.connect()])
  const id = await chain.open(chain.owner, { config: bonesConfig(1000n, 60) })
  await caughtUp(chain, database)
  const standby = cli.start(['run'])
  await logsForEachRole(standby, 'Standing by')

  // Locks hold the projection, the replay and then ingest in the middle of a transaction each, past the fence.
  const [alice, bob] = chain.players
  await blocker.query('begin; select from cursors for update')
  await chain.writeHub(alice, 'enterLobby', id, 1000n, '0x')
  await expect.poll(blocked).toHaveLength(2)
  await blocker.query('lock table events in share mode')
  await chain.writeHub(bob, 'enterLobby', id, 1000n, '0x')
  await expect.poll(blocked).toHaveLength(3)
  const caught = await blocked()
  process.kill(leader.pid, 'SIGSTOP')
  await blocker.query('commit')
  await expect.poll(() => sessions(sql`state = 'idle in transaction'`)).toEqual(expect.arrayContaining(caught))

  await chain.deliver(await chain.writeHub(chain.owner, 'startLobby', id, '0x'))
  await logsForEachRole(standby, 'Taking over')
  await caughtUp(chain, database)
  expect(await sessions(sql`pid = any(${caught})`)).toEqual([])

  // Even a write of the same values would give a row a new `xmin`.
  const state = async () => [
    await readTables(database),
    await select(sql`select xmin::text, * from cursors order by name`),
    await select(sql`select role, holder from leases order by role`),
    await select(sql`select head_hash, ingested_block, log_length, log_digest from chain`),
  ]
  const before = await state()
  process.kill(leader.pid, 'SIGCONT')
  await logsForEachRole(leader, 'Standing by')
  expect(await state()).toEqual(before)
  expect(before[0]).toEqual(await reference.tablesOf(chain))
  expect(await leader.stop()).toMatchObject({ code: 0 })
})

it('replaces a leader that is paused half way through sending a statement', async () => {
  const database = await createTestDatabase()
  const leader = new pg.Client({ ...connectionOptions(database.url), idle_in_transaction_session_timeout: 0 })
  leader.on('error', () => {})
  onTestFinished(() => leader.end().finally(database.stop))
  const role = { db: database.db, role: 'indexer', seconds: 0, log }
  const lease = await tryLease(role)
  await leader.connect()
  await leader.query('begin')
  expect((await leader.query(FENCE_SQL, [lease.role, lease.holder])).rowCount).toBe(1)
  leader.connection.parse({ text: 'select 1' })

  expect(await tryLease(role)).toEqual({ role: 'indexer', holder: expect.not.stringContaining(lease.holder) })
  await expect(leader.query('commit')).rejects.toThrow()
})
