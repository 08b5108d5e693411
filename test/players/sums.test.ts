import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { CompiledQuery, DefaultQueryExecutor, sql } from 'kysely'
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { bindDatabase } from '../../db/bindDatabase.js'
import { runStatements } from '../../db/bulkInsert.js'
import { followLog, requestRebuild } from '../../db/followLog.js'
import { tryLease } from '../../db/leases.js'
import { migrate, readMigrations } from '../../db/migrate.js'
import { cutLog } from '../../indexer/ingest/cutLog.js'
import { createProjection } from '../../indexer/project/createProjection.js'
import { foldBatch } from '../../indexer/project/foldBatch.js'
import { log } from '../support/chain.js'
import { createTestDatabase } from '../support/database.js'
import { seededRandom } from '../support/seededRandom.js'
import { startApi } from '../support/startApi.js'
import { createHistory, games, hub, storeEntries, tokens } from './createHistory.js'
import { recount } from './recount.js'

// One database goes through every test in turn. PLAYERS_SEED and PLAYERS_ROUNDS make other and longer histories.
const random = seededRandom(process.env.PLAYERS_SEED ?? 'players')
const ROUNDS = Number(process.env.PLAYERS_ROUNDS ?? 5)
const history = createHistory(random)
let database, db, api, lease

const SCORE = 'played wins staked won net final'
const FIELDS = {
  totals: `token { address } ${SCORE} atStake collectable`,
  collectables: 'kind lobby { id } amount final',
  lobbies: 'id',
  leaderboard: `rank player { address } ${SCORE}`,
  dailyTotals: 'day token { address } lobbyCount volume fees final',
}

const written = (args) =>
  Object.entries(args)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${['period', 'orderBy', 'first'].includes(name) ? value : `"${value}"`}`)

/** A whole list, a few items at a time. With an `address`, it is that player's. */
async function readAll(list, { address, first = 1000, ...args }) {
  const nodes = []
  for (let after; ; ) {
    const field = `${list}(${written({ ...args, first, after })}) {
      nodes { ${FIELDS[list]} } totalCount pageInfo { hasNextPage endCursor } }`
    const data = await api.read(address ? `{ player(address: "${address}") { ${field} } }` : `{ ${field} }`)
    const page = (data.player ?? data)[list]
    nodes.push(...page.nodes)
    after = page.pageInfo.endCursor
    if (page.pageInfo.hasNextPage) continue
    expect(page.totalCount).toBe(nodes.length)
    return nodes
  }
}

async function project(batchSize, steps = Infinity) {
  const step = followLog({ db, lease, reader: createProjection(db), batchSize })
  for (let left = steps; left > 0 && (await step()); left--);
}

async function expectRecount() {
  const entries = history.entries()
  const finalizedBlock = entries.length - random.below(40)
  await sql`update chain set finalized_block = ${finalizedBlock}`.execute(db)
  const expected = recount(entries, finalizedBlock)
  const someTime = () => random.pick(entries.slice(-60)).event.timestamp
  const [someToken, someGame] = [() => random.pick(tokens), () => random.pick([undefined, ...games])]

  const lists = ['totals', 'collectables', 'lobbies']
  const fields = lists.map((list) => `${list}(first: 300) { nodes { ${FIELDS[list]} } }`)
  const players = await api.read(
    `{ ${history.accounts.map((at, i) => `p${i}: player(address: "${at}") { ${fields} }`)} }`,
  )
  for (const [i, address] of history.accounts.entries()) {
    for (const list of lists) expect(players[`p${i}`][list].nodes).toEqual(expected.player(address)[list])
  }
  for (const period of ['DAY', 'WEEK', 'MONTH', 'ALL_TIME']) {
    const orderBy = random.pick(['NET', 'WINS', 'STAKED'])
    const board = { token: someToken(), game: someGame(), period, at: someTime(), orderBy }
    expect(await readAll('leaderboard', board)).toEqual(expected.leaderboard(board))
  }
  for (const filter of [{}, { token: someToken(), game: someGame(), from: someTime() - 500_000n, to: someTime() }]) {
    expect(await readAll('dailyTotals', filter)).toEqual(expected.dailyTotals(filter))
  }
}

async function readSums() {
  const tables = ['results', 'player_totals', 'standings', 'daily_totals']
  const read = async (table) => (await sql.raw(`select * from ${table} kept order by kept::text`).execute(db)).rows
  return Promise.all(tables.map(read))
}

beforeAll(async () => {
  database = await createTestDatabase({ migrated: false })
  db = database.db
  api = await startApi(db, [])
})
afterAll(async () => {
  api.stop()
  await database.stop()
})

describe('totals, leaderboards and daily totals', () => {
  it('are there as soon as a filled database of the last release is migrated', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'old-'))
    onTestFinished(() => rmSync(folder, { recursive: true }))
    for (const { name } of readMigrations().slice(0, 6)) cpSync(join('migrations', name), join(folder, name))
    await migrate(db, folder)
    await bindDatabase(db, { chainId: 1, hub })
    const entries = history.grow(200)
    await storeEntries(db, entries)
    await runStatements(db, foldBatch([], entries))
    await sql`update cursors set position = 200, version = '1' where name = 'projection'`.execute(db)

    await migrate(db)
    await expectRecount()
    // Ingest would have made it.
    await sql`create schema squid_processor create table status (height int, hash text, nonce int)`.execute(db)
    lease = await tryLease({ db, role: 'indexer', seconds: 3600, log })
  })

  it('follow any history, through reorgs, restarts and half-done rebuilds', async () => {
    for (let round = 0; round < ROUNDS; round++) {
      await storeEntries(db, history.grow(60))
      await project(random.pick([3, 10, 100]))
      if (random.chance(0.3)) await requestRebuild(db, 'projection')
      await project(5, 1)
      const length = history.entries().length - 1 - random.below(40)
      history.cut(length)
      await cutLog(db, lease, { position: BigInt(length), block: { number: BigInt(length), hash: hub }, tail: {} })
      if (random.chance(0.5)) await storeEntries(db, history.grow(10))
      await project(1)
      await expectRecount()
    }
    expect(new Set(history.entries().map(({ event }) => event.name)).size).toBe(9)
  })

  it('are what a rebuild makes, row for row, even after damage to each table', async () => {
    const sound = await readSums()
    await sql`
      update results set won = won + 7 where lobby_id = 2;
      delete from results where lobby_id = 3;
      delete from player_totals where token = ${sql.lit(tokens[0])};
      update standings set staked = staked + 1e70, wins = 0 where period = 'WEEK';
      insert into standings values (5, 1, 1, 1, 'DAY', '0x01', 'ALL', '0x02', 1, 1);
      update daily_totals set lobby_count = 9;
      update lobbies set pot = 1 where id < 10`.execute(db)
    await requestRebuild(db, 'projection')
    await project(100)
    expect(await readSums()).toEqual(sound)
  })

  it('are the same a few items at a time, across ties and losses', async () => {
    const expected = recount(history.entries(), -1)
    await sql`update chain set finalized_block = null`.execute(db)
    for (const orderBy of ['NET', 'WINS', 'STAKED']) {
      const board = { token: tokens[0], period: 'ALL_TIME', orderBy }
      const standings = await readAll('leaderboard', { ...board, first: 1 })
      expect(standings).toEqual(expected.leaderboard(board))
      expect(standings.some(({ net }) => BigInt(net) < -(2n ** 200n))).toBe(true)
    }
    expect(await readAll('dailyTotals', { first: 15 })).toEqual(expected.dailyTotals({}))
    const [address] = history.accounts
    for (const [list, first] of Object.entries({ totals: 1, collectables: 1, lobbies: 10 })) {
      expect(await readAll(list, { address, first })).toEqual(expected.player(address)[list])
    }
  })

  it("take the period from the chain's time", async () => {
    const { timestamp: at } = history.entries().findLast(({ event }) => event.name === 'LobbyResolved').event
    await sql`update chain set head_timestamp = ${at - (at % 86_400n)}, head_seen_at = now()`.execute(db)
    const boards = (more) =>
      Promise.all(tokens.map((token) => readAll('leaderboard', { token, period: 'DAY', ...more })))
    expect((await boards()).flat()).not.toEqual([])
    expect(await boards()).toEqual(await boards({ at }))
  })

  it('cost as many statements for a page of players as for one', async () => {
    async function statements(addresses) {
      const lists = 'totals collectables lobbies waitingLobbies'.split(' ')
      const fields = lists.map((list) => `${list}(first: 2) { totalCount nodes { ${FIELDS[list] ?? 'id'} } }`)
      const players = addresses.map((address, i) => `p${i}: player(address: "${address}") { ...Lists }`)
      const query = vi.spyOn(DefaultQueryExecutor.prototype, 'executeQuery')
      await api.read(`{ ${players} } fragment Lists on Player { ${fields} }`)
      const { length } = query.mock.calls
      query.mockRestore()
      return length
    }
    const expected = recount(history.entries(), -1)
    const one = await statements([history.accounts.find((address) => expected.player(address).collectables[0])])
    expect(one).toBeGreaterThan(8)
    expect(await statements(history.accounts)).toBe(one)
  })

  it('read each board along its index, and only the recent results of those on it', async () => {
    for (const orderBy of ['NET', 'WINS', 'STAKED']) {
      const query = vi.spyOn(DefaultQueryExecutor.prototype, 'executeQuery')
      await readAll('leaderboard', { token: tokens[0], orderBy, first: 4 })
      const [page] = query.mock.calls.findLast(([{ sql }]) => sql.includes('behind'))
      query.mockRestore()
      const plan = await db.transaction().execute(async (tx) => {
        // These tables are too small for an index to pay.
        await sql`set local enable_seqscan = off; set local enable_sort = off`.execute(tx)
        const { rows } = await tx.executeQuery(CompiledQuery.raw(`explain ${page.sql}`, page.parameters))
        return rows.flatMap(Object.values).join('\n')
      })
      expect(plan).toMatch(new RegExp(`standings_${orderBy.toLowerCase()} .*\n *Index Cond: .*game.*ROW\\(`))
      expect(plan).toMatch(/results_recent .*\n *Index Cond: .*address.*token.*block_number/)
    }
  })

  it('leave nothing behind when a reorg takes all history', async () => {
    await cutLog(db, lease, undefined)
    await project(100)
    expect(await readSums()).toEqual([[], [], [], []])
  })
})
