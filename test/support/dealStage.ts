import { pino } from 'pino'
import { encodeDeployData, toFunctionSelector, zeroAddress } from 'viem'
import { expect, vi } from 'vitest'
import { createProver } from '../../circuits/createProver.js'
import { loadDeckKeys } from '../../circuits/deckKeys.js'
import { hashSeed, shuffleDeck } from '../../circuits/shuffle.js'
import { poseidonBytecode, pushflipBytecode } from '../../devnet/generated/bytecode.js'
import { engineBuild, pushflip, pushflipAbi } from '../../engine/index.js'
import { startRpcProxy } from '../faults/startRpcProxy.js'
import { startTestChain } from './chain.js'
import { createTestDatabase } from './database.js'
import { deployPushflip, seatPushflip } from './pushflip.js'
import { caughtUp, startRoles } from './roles.js'
import { startApi } from './startApi.js'

const SEED = 12345n

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 30 })
export const asksForKey = ({ method, params }) =>
  method === 'eth_call' && params[0].data === toFunctionSelector('verificationKey()')

/**
 * A chain with two PushFlips, its indexer and its API. `honest` has the real verifier. `lax` gives the real key, takes
 * any proof, and has a `hasher` of its own. The replay reaches the chain through `proxy`.
 */
export async function startDealStage() {
  const [chain, database] = await Promise.all([startTestChain(), createTestDatabase()])
  const { db } = database
  const create = async (data) => (await chain.transact(chain.owner, { data })).contractAddress
  const honest = await deployPushflip(chain)
  const verifier = await chain.deployMock('LaxVerifier', [await chain.deployMock('DeckVerifier')])
  const hasher = await create(poseidonBytecode)
  const lax = await create(encodeDeployData({ abi: pushflipAbi, bytecode: pushflipBytecode, args: [verifier, hasher] }))
  await chain.writeHub(chain.owner, 'setGame', lax, true, zeroAddress)

  const [proxy, api] = [await startRpcProxy(chain.rpcUrl), await startApi(db, [pushflip])]
  const indexer = await startRoles(chain, database, { roles: ['indexer'] })
  const prover = createProver(loadDeckKeys())
  const logged = []
  const log = pino({}, { write: (line) => logged.push(JSON.parse(line).msg) })
  const synced = () => caughtUp(chain, database)
  let replay

  return {
    ...{ chain, database, db, proxy, api, honest, lax, hasher, logged, synced },
    read: async ({ lobbyId }, fields, moment = '') =>
      (await api.read(`{ lobby(id: "${lobbyId}" ${moment}) { ${fields} } }`)).lobby,
    divergences: ({ lobbyId }) =>
      db.selectFrom('replayDivergences').selectAll().where('lobbyId', '=', lobbyId).orderBy('position').execute(),

    async stopReplay() {
      await replay?.stop()
      replay = undefined
    },

    async replayWith(engines, options) {
      await replay?.stop()
      // A test may hold a request for as long as a reorg takes.
      const settings = { engines, rpcUrls: [proxy.url], timeoutMs: 120_000, log, ...options }
      replay = await startRoles(chain, database, { roles: ['replay'], ...settings })
      const cursor = db.selectFrom('cursors').select('version').where('name', '=', 'replay')
      const version = ['1', ...engines.map(engineBuild)].join(' ')
      await eventually(async () => expect((await cursor.executeTakeFirst()).version).toBe(version))
      await synced()
    },

    /** A table that waits for its deck, and that deck with a real proof. */
    async shuffle(game) {
      const table = await seatPushflip(chain, { game })
      await table.start()
      const signals = await table.commitSeed(hashSeed(SEED))
      const { proof } = await prover.prove({ seed: SEED, ...signals })
      return { table, signals, seedHash: hashSeed(SEED), deck: { ...shuffleDeck({ seed: SEED, ...signals }), proof } }
    },

    async revertTo(id) {
      const head = await chain.client.getBlockNumber()
      await chain.client.revert({ id })
      await chain.client.mine({ blocks: Number(head - (await chain.client.getBlockNumber())) + 1 })
      await synced()
    },

    async stop() {
      api.stop()
      await Promise.all([replay?.stop(), indexer.stop(), prover.close()])
      proxy.stop()
      await Promise.all([chain.stop(), database.stop()])
    },
  }
}
