import pino from 'pino'
import { decodeFunctionData, encodeAbiParameters, parseAbiParameters, parseEventLogs, zeroAddress } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import { afterAll, afterEach, beforeAll, expect } from 'vitest'
import { BATCHER_ADDRESS, batcherAbi, CREATE2_PROXY } from '../../chain/batcher.js'
import { devKey } from '../../devnet/devKeys.js'
import { blsRandomnessAbi, decodeHubEvent, decodeLivenessAction, lobbyPhases, pvpHubAbi } from '../../engine/index.js'
import { startTestChain } from '../support/chain.js'
import { createTestDatabase } from '../support/database.js'
import { caughtUp, startRoles } from '../support/roles.js'

// One chain, database and indexer for a file of the keeper's tests. Importing it registers its hooks.

const { TEST_REDIS_URL, VITEST_POOL_ID } = process.env
/** Every test chain has its hub at one address, and so one name for its queue: files that run side by side must not meet. */
export const redisUrl = TEST_REDIS_URL && new URL(`/${VITEST_POOL_ID}`, TEST_REDIS_URL).href
export const [HOUR, DAY] = [3600, 86_400]
/** A turn of the clock game, and its forfeit: far enough apart that only `passTime` reaches either. */
export const [TURN, FORFEIT] = [100, 1000]
const addressOf = (key) => privateKeyToAccount(key).address.toLowerCase()
export const keeperKeys = ['keeper', 'second keeper', 'poor keeper'].map(devKey)
export const [keeperAddress, secondAddress, poorAddress] = keeperKeys.map(addressOf)

export let chain, database, indexer, keeper, games, alice, bob, carol
export let warnings = []
/** Every mined call of a keeper's key, read from the chain itself. */
export const transactions = []
let scannedBlock = 0n

beforeAll(async () => {
  ;[chain, database] = await Promise.all([startTestChain(), createTestDatabase()])
  ;[alice, bob, carol] = chain.players
  const clock = await chain.deployMock('ClockGame')
  games = {
    clock,
    plain: await chain.deployMock('PlainLiveness', [clock]),
    scripted: await chain.deployMock('ScriptedGame'),
  }
  for (const game of Object.values(games)) await chain.writeHub(chain.owner, 'setGame', game, true, zeroAddress)
  await chain.client.setBalance({ address: secondAddress, value: 10n ** 24n })
  scannedBlock = await chain.client.getBlockNumber()
  indexer = await startRoles(chain, database, { roles: ['indexer'] })
})

afterEach(async () => {
  await stopKeeper()
  await chain.client.setAutomine(true)
  await chain.client.setNextBlockBaseFeePerGas({ baseFeePerGas: 1n })
  const failed = (await scan()).filter(({ status }) => status !== 'success')
  if (failed.length > 0) await forgetCalls()
  expect(failed).toEqual([])
})

afterAll(async () => {
  await indexer?.stop()
  await Promise.all([chain?.stop(), database?.stop()])
})

/** Starts the keeper on read models that are current, so that a test decides what it first sees. */
export async function keep({ isBehind, ...options } = {}) {
  if (!isBehind) await caughtUp(chain, database, { replay: false })
  warnings = []
  const log = pino({ level: 'warn' }, { write: (line) => warnings.push(JSON.parse(line).msg) })
  keeper = await startRoles(chain, database, { roles: ['workers'], redisUrl, resendMs: 200, log, ...options })
}

export async function stopKeeper() {
  await keeper?.stop()
  keeper = undefined
}

async function scan() {
  for (const head = await chain.client.getBlockNumber(); scannedBlock < head; scannedBlock++) {
    const block = await chain.client.getBlock({ blockNumber: scannedBlock + 1n, includeTransactions: true })
    for (const transaction of block.transactions) {
      if (![keeperAddress, secondAddress, poorAddress].includes(transaction.from)) continue
      transactions.push(...callsIn(transaction, await chain.client.getTransactionReceipt({ hash: transaction.hash })))
    }
  }
  return transactions
}

/** After a reorg, or once a test has dealt with a call that it made fail. */
export async function forgetCalls() {
  transactions.length = 0
  scannedBlock = await chain.client.getBlockNumber()
}

function callsIn({ from, to, input, hash }, { status, logs }) {
  if (input === '0x' || to === CREATE2_PROXY) return [{ from, hash, status, call: input === '0x' ? 'no-op' : 'deploy' }]
  const isBatched = to === BATCHER_ADDRESS
  const inputs = isBatched
    ? decodeFunctionData({ abi: batcherAbi, data: input }).args[0].map(({ data }) => data)
    : [input]
  const failed = parseEventLogs({ abi: batcherAbi, logs }).map(({ args }) => Number(args.index))
  const events = logs.filter(({ address }) => address === chain.hub).map(decodeHubEvent)
  return inputs.map((data, index) => {
    const { functionName, args } = decodeFunctionData({ abi: [...pvpHubAbi, ...blsRandomnessAbi], data })
    const liveness = functionName === 'submitLobbyAction' ? decodeLivenessAction(args[1]) : undefined
    const named = { deliver: events.find(({ requestId }) => requestId === args[0]), openLobby: events[0] }
    const lobbyId = functionName in named ? named[functionName]?.lobbyId : args[0]
    const call = { call: liveness?.action ?? functionName, subject: liveness?.subject }
    return { from, hash, isBatched, status: failed.includes(index) ? 'reverted' : status, lobbyId, ...call }
  })
}

export const until = (read) => expect.poll(read, { interval: 20, timeout: 20_000 })
export const sentTo = async (...lobbies) => (await scan()).filter(({ lobbyId }) => lobbies.includes(lobbyId))
export const callsTo = async (lobbyId) => (await sentTo(lobbyId)).map(({ call }) => call)
export const expectCalls = (lobbyId, calls) => until(() => callsTo(lobbyId)).toEqual(calls)
export const phaseOf = async (lobbyId) => lobbyPhases[(await chain.readHub('getLobby', lobbyId)).phase]
export const dutiesOf = (lobbyId) =>
  database.db.selectFrom('duties').selectAll().where('lobbyId', '=', lobbyId).execute()
export const reasonsOf = async (lobbyId) => (await dutiesOf(lobbyId)).map(({ reason }) => reason).join()
export const endBackoff = () =>
  database.db
    .updateTable('duties')
    .set({ retryAt: new Date(0) })
    .where('status', 'in', ['REFUSED', 'FAILED', 'OVER_BUDGET'])
    .execute()
export const cancel = (lobbyId) => chain.writeHub(alice, 'cancelLobby', lobbyId, '0x')
export const act = (from, lobbyId, data) => chain.writeHub(from, 'submitLobbyAction', lobbyId, data)

export async function staked(players, options = {}) {
  const lobbyId = await chain.open(alice, { game: games.scripted, ...options })
  for (const player of players) await chain.writeHub(player, 'enterLobby', lobbyId, 1000n, '0x')
  return lobbyId
}

export async function cancelled(players = [alice]) {
  const lobbyId = await staked(players)
  await cancel(lobbyId)
  return lobbyId
}

export function resolve(lobbyId, recipients) {
  const step = ['0x', lobbyPhases.indexOf('RESOLVED'), false, recipients]
  const data = encodeAbiParameters(parseAbiParameters('(bytes, uint8, bool, address[])'), [step])
  return chain.writeHub(alice, 'startLobby', lobbyId, data)
}

export async function startClock({ game = games.clock, actor = bob, due = TURN, forfeit = FORFEIT, ...rest } = {}) {
  const config = encodeAbiParameters(parseAbiParameters('address, uint64, uint64'), [actor, due, forfeit])
  const lobbyId = await staked([alice, bob], { game, config, ...rest })
  await chain.writeHub(alice, 'startLobby', lobbyId, '0x')
  return lobbyId
}

/** Whatever is due now comes before a refund that falls due later: so once that is done, nothing else was to be sent. */
export async function expectNoMoreThan(lobbyId, calls) {
  await caughtUp(chain, database, { replay: false })
  const later = await cancelled()
  await until(() => dutiesOf(later)).toMatchObject([{ status: 'DONE' }])
  expect(await callsTo(lobbyId)).toEqual(calls)
}

/** Lets one turn run out for each of these calls, which follow `before`. */
export async function expectEachTurn(lobbyId, calls, before = []) {
  for (const index of calls.keys()) {
    await chain.passTime(TURN + 1)
    await expectCalls(lobbyId, [...before, ...calls.slice(0, index + 1)])
  }
}

/** The test chain's transport, with `intercept` answering first. */
export const rpcWith = (intercept) => ({
  ...chain.rpc,
  request: (method, params, options) => intercept(method, params) ?? chain.rpc.request(method, params, options),
})
