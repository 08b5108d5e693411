import { sql } from 'kysely'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { startTestChain } from '../support/chain.js'
import { createCli } from '../support/cli.js'
import { createOlderDatabase, createTestDatabase } from '../support/database.js'
import { caughtUp, startRoles } from '../support/roles.js'
import { seededRandom } from '../support/seededRandom.js'
import { addMocks, createTraffic } from '../support/traffic.js'

// One hub's rows, in a current database and in one of migrations 0001 and 0002.

let chain, current, older, cli
/** In the order of their creation, so each follows those that it refers to. */
const tables = sql`
  select relname as name from pg_class where relnamespace = 'public'::regnamespace and relkind = 'r' order by oid`
const tablesOf = async ({ db }) => (await tables.execute(db)).rows

beforeAll(async () => {
  ;[chain, current, older] = await Promise.all([startTestChain(), createTestDatabase(), createOlderDatabase(2)])
  await createTraffic(chain, await addMocks(chain), seededRandom('unmigrated'))(80)
  const roles = await startRoles(chain, current, { ignoredTournaments: [chain.tournaments] })
  await caughtUp(chain, current).finally(roles.stop)

  for (const { name } of await tablesOf(older)) {
    if (name === 'potkeeper_migrations') continue
    const table = sql.table(name)
    const { rows } = await sql`select coalesce(json_agg(old), '[]')::text as json from ${table} old`.execute(current.db)
    await sql`delete from ${table}`.execute(older.db)
    await sql`insert into ${table} select * from json_populate_recordset(null::${table}, ${rows[0].json})`.execute(
      older.db,
    )
  }
  cli = createCli({ RPC_URL: chain.rpcUrl })
})
afterAll(() => Promise.all([cli?.close(), chain?.stop(), current?.stop(), older?.stop()]))

it('is refused by a dry run, which would shut its release out by migrating it', async () => {
  const before = await tablesOf(older)
  const settings = { DATABASE_URL: older.url, HUB_ADDRESS: chain.hub }
  const { code, stdout, stderr } = await cli.run(['run', '--dry-run', '--port', '0'], settings)
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining('potkeeper migrate')])
  expect(await tablesOf(older)).toEqual(before)
})

const byTheClock = new Set(['reportedAt', 'chainTime', 'ready', 'notReady'])

it.each([
  ['status', () => [], { lobbies: { ended: expect.toSatisfy((count) => count > 0) } }],
  ['audit', () => [], { ok: true }],
  ['replay', () => ['1'], { lobbyId: '1' }],
  ['replay', () => ['--game', chain.games.bones], {}],
])('`%s` reads it as it reads a migrated one, and leaves it so', async (command, args, expected) => {
  const before = await tablesOf(older)
  const [found, wanted] = await Promise.all(
    [older, current].map(async ({ url }) => {
      const { code, stdout, stderr } = await cli.run([command, ...args(), '--json'], { DATABASE_URL: url })
      expect(code, stderr).toBe(0)
      return JSON.parse(stdout, (key, value) => (byTheClock.has(key) ? undefined : value))
    }),
  )
  expect(found).toEqual(wanted)
  expect(found).toMatchObject(expected)
  expect(await tablesOf(older)).toEqual(before)
})
