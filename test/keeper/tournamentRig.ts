import pino from 'pino'
import { privateKeyToAddress } from 'viem/accounts'
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest'
import { startTestChain } from '../support/chain.js'
import { createTestDatabase } from '../support/database.js'
import { caughtUp, startRoles } from '../support/roles.js'
import { createTournaments } from '../support/tournaments.js'
import { minedCalls } from './minedCalls.js'

// One chain, database and indexer, with a keeper that each test starts. No call of the keeper's may fail in any test.

export { until } from './tournamentBots.js'
export const DAY = 86_400
export let chain, cup, database, warnings
let indexer, keeper, firstBlock

beforeAll(async () => {
  ;[chain, database] = await Promise.all([startTestChain(), createTestDatabase()])
  cup = createTournaments(chain)
  indexer = await startRoles(chain, database, { roles: ['indexer'] })
})

beforeEach(() => {
  firstBlock = undefined
})

afterEach(async () => {
  await stopKeeper()
  if (firstBlock) expect((await keeperCalls()).filter(({ hasFailed }) => hasFailed)).toEqual([])
})

afterAll(async () => {
  await indexer?.stop()
  await Promise.all([chain?.stop(), database?.stop()])
})

export async function keep(options) {
  await caughtUp(chain, database, { replay: false })
  firstBlock ??= await chain.client.getBlockNumber()
  warnings = []
  const log = pino({ level: 'warn' }, { write: (line) => warnings.push(JSON.parse(line).msg) })
  keeper = await startRoles(chain, database, { roles: ['workers'], log, ...options })
}

export async function stopKeeper() {
  await keeper?.stop()
  keeper = undefined
}

/** What the keeper has had mined in this test. */
export async function keeperCalls() {
  const address = privateKeyToAddress(chain.keeperKey).toLowerCase()
  return (await minedCalls(chain, firstBlock)).filter(({ from }) => from === address)
}

/** The test chain's transport, with `intercept` answering first. */
export const rpcWith = (intercept) => ({
  ...chain.rpc,
  request: (method, params, options) => intercept(method, params) ?? chain.rpc.request(method, params, options),
})
