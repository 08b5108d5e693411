import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest'
import { liveLimits } from '../../api/live/liveLimits.js'
import { bonesConfig, startTestChain } from '../support/chain.js'
import { createTestDatabase } from '../support/database.js'
import { caughtUp, startRoles } from '../support/roles.js'
import { addMocks } from '../support/traffic.js'
import { startLive } from './startLive.js'

export let chain
export let database
export let mocks
export let live
let roles
const started = []

export const synced = () => caughtUp(chain, database)

/** Another API process, for the rest of the test. */
export async function startAnother(options) {
  return started[started.push(await startLive(database, options)) - 1]
}

export async function restartRoles(options, meanwhile) {
  await roles?.stop()
  await meanwhile?.()
  roles = await startRoles(chain, database, { finalityBlocks: 20n, pollMs: 20, ...options })
}

export async function openBones(opener = chain.players[0], more = {}) {
  const id = await chain.open(opener, { config: bonesConfig(1000n, 60), ...more })
  await synced()
  return id
}

export const enter = (id, player) => chain.writeHub(player, 'enterLobby', id, 1000n, '0x')

/** Gives the function that takes back all blocks since, puts others in their place, and waits for the indexer. */
export async function fork() {
  const id = await chain.client.snapshot()
  return async (instead) => {
    const height = await chain.client.getBlockNumber()
    await restartRoles({}, async () => {
      await chain.client.revert({ id })
      await chain.client.increaseTime({ seconds: 1 })
      await instead?.()
      const missing = height + 1n - (await chain.client.getBlockNumber())
      if (missing > 0n) await chain.client.mine({ blocks: Number(missing) })
    })
    await synced()
  }
}

/** One chain, database and indexer for a whole test file, and an API process for each test. */
export function setStage() {
  const standard = { ...liveLimits, pollMs: 10 }
  beforeAll(async () => {
    ;[chain, database] = await Promise.all([startTestChain({ allGames: true }), createTestDatabase()])
    mocks = await addMocks(chain)
    await restartRoles()
    await synced()
  })
  beforeEach(async () => {
    Object.assign(liveLimits, standard)
    live = await startAnother()
  })
  afterEach(() => Promise.all(started.splice(0).map((one) => one.stop())))
  afterAll(async () => {
    await roles?.stop()
    await Promise.all([chain?.stop(), database?.stop()])
  })
}
