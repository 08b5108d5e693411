import { sql } from 'kysely'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { startTestChain } from '../support/chain.js'
import { createCli, freePort } from '../support/cli.js'
import { createTestDatabase } from '../support/database.js'
import {
  addDuties,
  addKeeper,
  addKeys,
  addQueues,
  addSpend,
  addTransactions,
  secondsAgo,
} from '../support/keeperRows.js'
import { caughtUp, startRoles } from '../support/roles.js'

// Each test goes on from the last one's database.

const HOUR = 3600
let chain, database, db, cli, alice, bob

beforeAll(async () => {
  ;[chain, database] = await Promise.all([startTestChain(), createTestDatabase()])
  await chain.seatBones({ stake: 125n * 10n ** 16n })
  const roles = await startRoles(chain, database)
  await caughtUp(chain, database).finally(roles.stop)
  db = database.db
  ;[alice, bob] = chain.players
  cli = createCli({ DATABASE_URL: database.url })
})
afterAll(() => Promise.all([cli.close(), chain.stop(), database.stop()]))

async function status(env) {
  const [text, json] = await Promise.all([cli.run(['status'], env), cli.run(['status', '--json'], env)])
  expect([text, json]).toMatchObject([0, 0].map((code) => ({ code, stderr: '' })))
  const lines = text.stdout.trimEnd().split('\n')
  return {
    lines,
    ofKeeper: lines.slice(lines.findIndex((line) => line.startsWith('Workers'))),
    ...JSON.parse(json.stdout),
  }
}

it('says that there is no keeper', async () => {
  expect(await status()).toMatchObject({
    ofKeeper: [
      'Workers  none has reported. `potkeeper run` starts one if it has KEEPER_PRIVATE_KEY',
      'Queue    moves: 0 waiting, 0 active, 0 failed',
      'Queue    payments: 0 waiting, 0 active, 0 failed',
    ],
    keeper: null,
    keepers: [],
    queue: { waiting: 0, active: 0 },
    failures: { count: 0, duties: [] },
    stuck: { count: 0, lobbies: [], totals: [] },
  })
})

it('tells all that is wrong with one in trouble', async () => {
  await addKeeper(db, { holding: 'The indexer is behind.' })
  await addQueues(db, { waiting: 1, active: 2 }, { waiting: 3, failed: 1, paused: true })
  const checked = { seenAt: secondsAgo(300) }
  const low = { address: alice, balance: 1_234_567n, usedElsewhereAt: secondsAgo(5 * HOUR), ...checked }
  await addKeys(db, low, { address: bob, balance: 2_500_000_999_999_999_999n, ...checked })
  await addTransactions(db, { sender: alice, createdAt: secondsAgo(3 * HOUR) }, { sender: alice })
  await addSpend(db, { 2: 24n * 10n ** 16n, 30: 1n })
  const times = { updatedAt: secondsAgo(2 * HOUR), retryAt: secondsAgo(-4.5 * HOUR) }
  await addDuties(
    db,
    { status: 'OVER_BUDGET' },
    { kind: 'payout', player: bob, status: 'REFUSED', reason: 'Blacklisted.', ...times },
  )
  await sql`
    insert into stuck_lobbies (lobby_id, since, kind, reason, state_digest)
    select id, now() - interval '73 hours', 'REFUSED', 'It reverts.', state_digest from lobbies`.execute(db)

  const report = await status()
  expect(report.ofKeeper).toEqual([
    'Workers   holding still. The indexer is behind.',
    'Queue     moves: 1 waiting, 2 active, 0 failed',
    'Queue     payments: PAUSED, with 3 waiting, 0 active, 1 failed',
    'Duties    open: 1 over budget, 1 refused',
    `Failure   Lobby 1: payout for ${bob} was refused 2 hours ago; next try in 4 hours. Blacklisted.`,
    ...[
      [
        `Keeper    ${alice}: 0.00000000000123 for gas, 5 minutes ago`,
        '            LOW: send it gas money',
        '            2 transactions pending, the oldest for 3 hours',
        '            used by something else 5 hours ago',
      ],
      [`Keeper    ${bob}: 2.5 for gas, 5 minutes ago`],
    ]
      .sort()
      .flat(),
    'Spent     0.24 in the last 24 hours, of a budget of 1 (24%)',
    'Gas left  10 days at that rate',
  ])
  expect(report.lines.filter((line) => line.startsWith('Stuck'))).toEqual([
    'Stuck     2.5 POT, in 1 lobby',
    'Stuck     Lobby 1 holds 2.5 POT, for 3 days. It reverts.',
  ])
  expect(report).toMatchObject({
    queue: { waiting: 4, active: 2 },
    queues: [{ paused: false }, { name: 'payments', paused: true }],
    keeper: { isRunning: true, daySpend: '240000000000000000', runwaySeconds: 900_000 },
    keepers: [{ balance: null }, { balance: null }],
    failures: { count: 1, duties: [{ lobbyId: '1', reason: 'Blacklisted.' }] },
    stuck: { count: 1, totals: [{ token: chain.token, lobbyCount: 1, held: '2500000000000000000' }] },
  })
})

it('reports a keeper that is silent, a Redis that is away, and balances from the chain', async () => {
  await db
    .updateTable('keeper')
    .set({ seenAt: secondsAgo(200) })
    .execute()
  await chain.client.setBalance({ address: bob, value: 7n * 10n ** 18n })
  const report = await status({ REDIS_URL: `redis://127.0.0.1:${await freePort()}`, RPC_URL: chain.rpcUrl })
  expect(report.ofKeeper.slice(0, 2)).toEqual([
    'Workers   not running; last seen 3 minutes ago',
    'Queue     cannot be reached',
  ])
  expect(report.ofKeeper).toContain(`Keeper    ${bob}: 7 for gas`)
  expect(report).toMatchObject({ queue: null, queues: null })
})
