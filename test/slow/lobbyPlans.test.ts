import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { CompiledQuery, sql } from 'kysely'
import { pad, toHex } from 'viem'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { createCatalogue } from '../../api/createCatalogue.js'
import { createContext } from '../../api/createContext.js'
import { listLobbies } from '../../api/lists/listLobbies.js'
import { findLastEvent } from '../../api/loaders/findLastEvent.js'
import { loadOpenings } from '../../api/loaders/loadOpenings.js'
import { createPlayerPager } from '../../api/players/createPlayerPager.js'
import { enteredLobbies } from '../../api/players/playerLists.js'
import { loadTransaction } from '../../api/viewer/transactionResolvers.js'
import { migrate } from '../../db/migrate.js'
import { createTestDatabase } from '../support/database.js'

const SIZES = [2_000, 20_000]
const PAGE = 21
const account = (n) => pad(toHex(n), { size: 20 })
const [common, retired, rare, nobody] = [1, 2, 3, 4].map(account)

/**
 * Lobbies as a hub has them: the newest twentieth are live and a fifth of those stuck, a retired game and player had their day in the first third,
 * and the pots of a retired token, which has few decimals, sort behind all others. A rare value has 25 lobbies at any size.
 */
async function fill(db, size) {
  const spread = `case when n % ${size / 25} = 7 then '${rare}' when n < ${size / 3} then '${retired}' else '${common}' end`
  const hex = (value, digits) => `'0x' || lpad(to_hex(${value}), ${digits}, '0')`
  await sql
    .raw(`
    insert into chain (chain_id, hub) values (1, '${common}');
    update cursors set position = ${size};
    insert into lobbies select n, n, n, n, n * 10, n * 10, 0, 2, 2, 0, n % 4 = 0,
      case when n > ${size * 0.95} then (array['WAITING_FOR_PLAYERS', 'WAITING_PLAYER_ACTION'])[n % 2 + 1]
        when n % 50 = 0 then 'CANCELLED' else 'RESOLVED' end,
      'NONE', who, token, who, who, who, (n * 7919 % 1000 + 1) * case when token = '${retired}' then 1 else 1e12 end,
      (n > ${size * 0.95})::int,
      ${hex('case when n % 10 = 0 then n when n % 10 = 1 then 1 else 0 end', 64)}, '0x', '0x', '0x'
    from generate_series(1, ${size}) n, lateral (select ${spread} as who) spread,
      lateral (select case when who = '${rare}' then who when n % 3 = 0 then '${retired}' else '${common}' end as token) paid;
    insert into participants select id, id, 0, 1, false, opener, 1 from lobbies;
    insert into participants select id, id, 1, 1, false, ${hex('id + 100', 40)}, 1 from lobbies;
    insert into invitees select id, opener from lobbies where invite_only or opener = '${rare}';
    insert into observations select id, false, state_digest from lobbies where phase like 'WAITING%';
    insert into waits select id, 0, 'PLAYER_ACTION', opener, '0x', id * 31 % 97 + 1, null
    from lobbies where phase = 'WAITING_PLAYER_ACTION';
    insert into stuck_lobbies (lobby_id, state_digest, kind, reason)
    select id, state_digest, 'REFUSED', '' from lobbies where phase like 'WAITING%' and id % 5 = 0;
    insert into events select id, id, id, id, id, 'LobbyOpened', game, '0x', ${hex('id', 64)}, '', '' from lobbies`)
    .execute(db)
}

/** Plans would otherwise vary with when autovacuum comes by, and with which participants `analyze` samples. */
const SAME_PLANS = `
  alter table participants alter column refunded set statistics 200;
  ${'lobbies participants invitees observations waits stuck_lobbies events'
    .split(' ')
    .map((table) => `alter table ${table} set (autovacuum_enabled = false);`)
    .join('')}`

const databases = []
beforeAll(async () => {
  // They are filled as the last release left them, so this is also the test of the upgrade.
  const released = mkdtempSync(join(tmpdir(), 'potkeeper-migrations-'))
  cpSync('migrations', released, {
    recursive: true,
    filter: (path) => path === 'migrations' || basename(path) < '0007',
  })
  for (const size of SIZES) {
    const database = await createTestDatabase({ migrated: false })
    databases.push({ ...database, size })
    await migrate(database.db, released)
    await sql.raw(SAME_PLANS).execute(database.db)
    await fill(database.db, size)
    expect(await migrate(database.db)).toContain('0007_lobby_lists.sql')
    await sql`analyze`.execute(database.db)
  }
  rmSync(released, { recursive: true })
}, 180_000)
afterAll(() => Promise.all(databases.map(({ stop }) => stop())))

/** The pages of tables and indexes that PostgreSQL touches for all the statements of `run`. */
async function buffersOf({ db, size }, run) {
  const statements = []
  const watched = db.withPlugin({
    transformQuery({ node, queryId }) {
      statements.push(db.getExecutor().compileQuery(node, queryId))
      return node
    },
    transformResult: async ({ result }) => result,
  })
  await run(createContext(watched, createCatalogue([], new Map()), {}), size)
  let buffers = 0
  for (const { sql: text, parameters } of statements) {
    const values = parameters.map((value) => `'${Array.isArray(value) ? `{${value}}` : value}'`)
    // The API prepares its statements, so their plans must serve whatever the parameters are.
    const { rows } = await db.transaction().execute(async (tx) => {
      const run = (statement) => tx.withoutPlugins().executeQuery(CompiledQuery.raw(statement))
      await run(`set local plan_cache_mode = force_generic_plan; prepare page as ${text}`)
      const explained = await run(
        `explain (analyze, buffers, format json) execute page${values[0] ? `(${values})` : ''}`,
      )
      await run('deallocate page')
      return explained
    })
    const [{ Plan }] = rows[0]['QUERY PLAN']
    buffers += Plan['Shared Hit Blocks'] + Plan['Shared Read Blocks']
  }
  expect(buffers).toBeGreaterThan(0)
  return buffers
}

/** A small table is scanned in fewer buffers than a page's lookups take. So those are allowed. */
async function expectFlat(name, run, allowed = 25 * PAGE) {
  const [small, large] = [await buffersOf(databases[0], run), await buffersOf(databases[1], run)]
  expect.soft(large, `${name}: ${small} buffers became ${large}`).toBeLessThanOrEqual(Math.max(2 * small, allowed))
}

const live = ['WAITING_FOR_PLAYERS', 'WAITING_PLAYER_ACTION']
const forEachValue = (name) =>
  Object.entries({ common, retired, rare, nobody }).map(([kind, value]) => [
    `a ${kind} ${name}`,
    () => ({ [name]: value }),
  ])
const filters = [
  ['no filter', () => ({})],
  ...['game', 'token', 'opener', 'participant', 'invitee'].flatMap(forEachValue),
  ...['WAITING_FOR_PLAYERS', 'IN_PROGRESS', 'RESOLVED', 'CANCELLED'].map((phase) => [phase, () => ({ phase })]),
  ['live phases', () => ({ phases: live })],
  ['ended phases', () => ({ phases: ['RESOLVED', 'CANCELLED'] })],
  ['live lobbies of a game and token', () => ({ phases: live, game: common, token: common })],
  ...forEachValue('participant').map(([name, of]) => [`live lobbies of ${name}`, () => ({ ...of(), phases: live })]),
  ...[0, 1, 20].map((key) => [`key ${key}`, () => ({ key: pad(toHex(key)) })]),
  ['any pot', () => ({ minPot: 1n })],
  ['a pot that none has', () => ({ minPot: 10n ** 20n })],
  ['small pots', () => ({ maxPot: 1000n })],
  ['the first half of time', (size) => ({ openedTo: BigInt(size * 5) })],
  ['the second half of time', (size) => ({ openedFrom: BigInt(size * 5) })],
  ['a few minutes', () => ({ openedFrom: 9000n, openedTo: 9300n })],
  ['joinable', () => ({ joinableBy: rare })],
  ['stuck', () => ({ stuck: true })],
]

const LIVE = SIZES[1] / 20
const allowances = [
  // These pass over live lobbies that have a deadline and do not match, or the reverse, as docs/frontend.md says.
  [/^DEADLINE_ASC a common invitee, first/, 9 * LIVE],
  [/^DEADLINE_ASC key 1,/, LIVE],
  // The small hub has so few matches that they are sorted. The large one passes over several lobbies for each.
  [/^DEADLINE_ASC (small pots|stuck), first|^POT_\w+ stuck/, 100 * PAGE],
]

it.each(['ID_ASC', 'ID_DESC', 'POT_ASC', 'POT_DESC', 'DEADLINE_ASC'])(
  'reads the first and last page by %s of ten times the lobbies in at most twice the buffers',
  async (order) => {
    for (const [name, filterOf] of filters) {
      const cursors = new Map()
      for (const { db, size } of databases) {
        const { rows, key, descending } = listLobbies(filterOf(size), order, { db })
        const backwards = sql.join(
          key.map(({ column }) => sql`${sql.ref(column)} ${sql.raw(descending ? 'asc' : 'desc')}`),
        )
        const [row] = (await sql`select * from (${rows}) list order by ${backwards} offset 10 limit 1`.execute(db)).rows
        cursors.set(size, row && key.map(({ column }) => String(row[column])))
      }
      const page = (isLast) => (context, size) =>
        listLobbies(filterOf(size), order, context).read({ limit: PAGE, after: isLast ? cursors.get(size) : undefined })
      for (const end of ['first', 'last']) {
        const title = `${order} ${name}, ${end}`
        await expectFlat(title, page(end === 'last'), allowances.find(([titles]) => titles.test(title))?.[1])
      }
    }
  },
  120_000,
)

it.each(['POT_ASC', 'POT_DESC'])("reads a player's history by %s without sorting it", async (order) => {
  for (const [kind, address] of Object.entries({ common, retired, rare, nobody })) {
    await expectFlat(`${order} of a ${kind} player`, async (context) => {
      const pager = createPlayerPager(context.db, enteredLobbies({}, order, context))
      const { rows } = await pager(address, { first: PAGE - 1 }).page()
      expect(rows).toHaveLength(address === nobody ? 0 : PAGE - 1)
    })
  }
})

it('finds a transaction, an opening and the last event of a block without a scan', async () => {
  await expectFlat('transaction', async (context) =>
    expect(await loadTransaction(pad(toHex(77)), context)).toMatchObject({ blockNumber: 77n }),
  )
  await expectFlat('opening', async ({ db }, size) =>
    expect(await loadOpenings(db, [BigInt(size)], BigInt(size))).toEqual([pad(toHex(size))]),
  )
  await expectFlat('block', async ({ db }) => expect(await findLastEvent(db, 1234n)).toMatchObject({ position: 1234n }))
})
