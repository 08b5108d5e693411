import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { sql } from 'kysely'
import { privateKeyToAccount } from 'viem/accounts'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { shuffleDeck } from '../../circuits/shuffle.js'
import { devKey } from '../../devnet/devKeys.js'
import { dealBinding, decodeHubEvent, devTokenAbi, lobbyPhases, pushflip } from '../../engine/index.js'
import { createSeeds } from '../../workers/dealer/createSeeds.js'
import { startTestChain } from '../support/chain.js'
import { createCli } from '../support/cli.js'
import { createTestDatabase } from '../support/database.js'
import { deployPushflip, seatPushflip } from '../support/pushflip.js'
import { startRoles } from '../support/roles.js'

// One chain, database and indexer, for dealers that are real processes. Importing it registers its hooks.

const { TEST_REDIS_URL, VITEST_POOL_ID } = process.env
export const redisUrl = TEST_REDIS_URL && new URL(`/${VITEST_POOL_ID}`, TEST_REDIS_URL).href
export const [dealer, house] = ['dealer', 'house'].map((name) =>
  privateKeyToAccount(devKey(name)).address.toLowerCase(),
)
export const [CONFIRMATIONS, DEALER_SECONDS] = [2, 3000]

export let chain, database, game, cli
/** Every process that was started, and the body of every request that one made of the chain. */
export const [processes, requests] = [[], []]
let indexer, proxy, hold

beforeAll(async () => {
  ;[chain, database] = await Promise.all([startTestChain(), createTestDatabase()])
  game = await deployPushflip(chain)
  for (const address of [dealer, house]) {
    await chain.client.setBalance({ address, value: 10n ** 20n })
    await chain.write(chain.owner, chain.token, devTokenAbi, 'mint', [address, 10n ** 9n])
  }
  proxy = createServer(async (request, response) => {
    try {
      const body = await text(request)
      requests.push(body)
      await hold?.(body)
      const answer = await fetch(chain.rpcUrl, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body,
      })
      response.end(await answer.text())
    } catch {
      response.destroy()
    }
  }).listen(0, '127.0.0.1')
  await once(proxy, 'listening')
  indexer = await startRoles(chain, database, { roles: ['indexer'] })
  cli = createCli({
    RPC_URL: `http://127.0.0.1:${proxy.address().port}`,
    HUB_ADDRESS: chain.hub,
    DATABASE_URL: database.url,
    REDIS_URL: redisUrl,
    DEALER_PRIVATE_KEY: devKey('dealer'),
    LEASE_SECONDS: '2',
    LOG_LEVEL: 'trace',
  })
})

afterAll(async () => {
  await cli?.close()
  await indexer?.stop()
  proxy?.close().closeAllConnections()
  await Promise.all([chain?.stop(), database?.stop()])
})

/** Starts a process with the dealer's key and no keeper's. */
export function startDealer(policy = {}, env = {}) {
  const config = { dealer: { confirmations: CONFIRMATIONS, ...policy } }
  writeFileSync(cli.path('potkeeper.config.mjs'), `export default ${JSON.stringify(config)}`)
  processes.push(cli.start(['run', '--roles', 'workers'], env))
  return processes.at(-1)
}

/** Answers no request of a dealer's that has this text in it, until `release` or the end of the test. */
export function holdRequests(part) {
  const held = []
  hold = (body) => body.includes(part) && new Promise((answer) => held.push(answer))
  function release() {
    hold = undefined
    for (const answer of held) answer()
  }
  onTestFinished(release)
  return { count: () => held.length, release }
}

/** For the rest of the test, as if it had been down for a minute. */
export async function stopIndexer() {
  await indexer.stop()
  await sql`update chain set checked_at = now() - interval '1 minute'`.execute(database.db)
  onTestFinished(async () => {
    indexer = await startRoles(chain, database, { roles: ['indexer'] })
  })
}

export const killDealers = () => Promise.all(processes.map((one) => one.stop('SIGKILL')))
export const mine = (blocks = 1) => chain.client.mine({ blocks })
export const until = (read) => expect.poll(read, { interval: 50 })
/** Mines a block before each look. */
export const mineUntil = (read) => expect.poll(() => mine().then(read), { interval: 400 })

export const seatTable = (terms) =>
  seatPushflip(chain, { game, dealer, turnSeconds: DEALER_SECONDS, dealerSeconds: DEALER_SECONDS, ...terms })
export const stateOf = async ({ lobbyId }) =>
  pushflip.codecs.state.decode((await chain.readHub('getLobby', lobbyId)).gameState)
export const stageOf = async (table) => (await stateOf(table)).stage
export const phaseOf = async ({ lobbyId }) => lobbyPhases[(await chain.readHub('getLobby', lobbyId)).phase]
export const rowOf = ({ lobbyId }, address = dealer) =>
  database.db
    .selectFrom('agentTables')
    .selectAll()
    .where('lobbyId', '=', lobbyId)
    .where('address', '=', address)
    .executeTakeFirst()
export const allowanceOf = (owner) =>
  chain.client.readContract({
    address: chain.token,
    abi: devTokenAbi,
    functionName: 'allowance',
    args: [owner, chain.hub],
  })
export const isPooled = async () => Number((await chain.rpc.request('txpool_status')).pending) > 0

/** The first signed version of each of the dealer's errands of a kind, with its state in the journal. */
export async function errandsOf({ lobbyId }, kind) {
  const { rows } = await sql`
    select raw, status, block_number, exists (select from keeper_broadcasts where transaction_id = id and is_no_op) as is_voided
    from keeper_transactions join keeper_broadcasts on transaction_id = id and version = 0
    where calls #>> '{0,errand,kind}' = ${kind} and calls #>> '{0,errand,lobbyId}' = ${String(lobbyId)} order by id`.execute(
    database.db,
  )
  return rows
}

/** Answers a table's last request for randomness, as a keeper would. */
export async function deliver({ lobbyId }) {
  const logs = await chain.rpc.request('eth_getLogs', [{ address: chain.hub, fromBlock: '0x0' }])
  const isRequest = (event) => event.name === 'RandomnessRequested' && event.lobbyId === lobbyId
  const last = logs.findLast((entry) => isRequest(decodeHubEvent(entry)))
  return chain.deliver({ events: [decodeHubEvent(last)], blockHash: last.blockHash })
}

/** The secrets of a table's present deal, as whoever has the dealer's key can find them. */
export async function secretsOf(table) {
  const state = await stateOf(table)
  const deal = { chainId: chain.chainId, hub: chain.hub, lobbyId: table.lobbyId, deal: state.deal }
  const seed = createSeeds(devKey('dealer'), deal).recover(deal, state)
  return { seed, ...shuffleDeck({ seed, entropy: state.entropy, binding: dealBinding(deal) }) }
}

/** Until the dealer has looked at the present head three times, which gives any job that it queued time to run. */
export async function dealerHasLooked() {
  const { hash } = await chain.client.getBlock()
  await until(
    () => requests.filter((body) => body.includes('eth_getTransactionCount') && body.includes(hash)).length,
  ).toBeGreaterThan(2)
}

/** All that the dealers have logged, asked of the chain or stored, the queue's tables included. */
export async function readTraces() {
  const { rows: tables } = await sql`
    select format('%I.%I', schemaname, tablename) as name from pg_tables
    where schemaname not in ('pg_catalog', 'information_schema')`.execute(database.db)
  const traces = [...requests, ...processes.flatMap(({ output }) => [output.stdout, output.stderr])]
  for (const { name } of tables) {
    const { rows } = await sql`select whole::text as row from ${sql.raw(name)} as whole`.execute(database.db)
    traces.push(...rows.map(({ row }) => row))
  }
  return traces.join('\n').toLowerCase()
}

export const holds = (traces, word) => traces.includes(word.toString(16)) || traces.includes(String(word))
