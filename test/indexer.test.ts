import { sql } from 'kysely'
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest'
import { lobbyPhases } from '../engine/index.js'
import { startTestChain } from './support/chain.js'
import { createTestDatabase } from './support/database.js'
import { caughtUp, startRoles } from './support/roles.js'
import { seededRandom } from './support/seededRandom.js'
import { createReference, readTables, tournamentTables } from './support/tables.js'
import { addMocks, createTraffic, playKnockOut } from './support/traffic.js'

// One chain and one database go through every test in turn, as an installation would.
let chain, database, reference, mocks, act, roles, beforeMocks

beforeAll(async () => {
  ;[chain, database, reference] = await Promise.all([startTestChain(), createTestDatabase(), createReference()])
  beforeMocks = await chain.client.snapshot()
  mocks = await addMocks(chain)
  act = createTraffic(chain, mocks, seededRandom('indexer'))
})
afterEach(() => roles?.stop())
afterAll(() => Promise.all([chain.stop(), database.stop(), reference.stop()]))

async function follow(options) {
  roles = await startRoles(chain, database, options)
  await caughtUp(chain, database)
}

async function expectCleanSync() {
  await caughtUp(chain, database)
  expect(await readTables(database)).toEqual(await reference.tablesOf(chain))
}

const reorg = (depth) => chain.rpc.request('anvil_reorg', [depth, []])

describe('following a hub', () => {
  it('stores every event once, and read models that equal the hub’s own views', async () => {
    await act(60)
    await follow()
    await act(200)
    await caughtUp(chain, database)
    const tables = await readTables(database)

    const logs = await chain.client.getLogs({ address: chain.hub, fromBlock: 0n })
    expect(tables.events.map(({ data, transactionHash, blockHash }) => ({ data, transactionHash, blockHash }))).toEqual(
      logs.map(({ data, transactionHash, blockHash }) => ({ data, transactionHash, blockHash })),
    )
    const { replay_divergences: _found, claim_quotes: _unpaid, ...others } = tables
    expect(Object.keys(others).filter((table) => tables[table].length === 0)).toEqual(tournamentTables)
    expect(tables.events.map(({ name }) => name)).toEqual(expect.arrayContaining(['PayoutDeferred', 'PayoutClaimed']))

    expect(BigInt(tables.lobbies.length)).toBe(await chain.readHub('lobbyCount'))
    for (const lobby of tables.lobbies) {
      const [view, settlement] = [
        await chain.readHub('getLobby', lobby.id),
        await chain.readHub('getSettlement', lobby.id),
      ]
      const phase = lobbyPhases[view.phase]
      const held = ['RESOLVED', 'CANCELLED'].includes(phase) ? settlement.remaining : view.pot
      expect(lobby).toMatchObject({ phase, held, pot: view.pot, step: view.step, gameState: view.gameState })
      const stakes = tables.participants.filter(({ lobbyId }) => lobbyId === lobby.id)
      expect(BigInt(stakes.length)).toBe(view.participantCount)
      for (const { address, totalStake, refunded } of stakes) {
        expect((await chain.readHub('getParticipantContext', lobby.id, address)).totalStake).toBe(totalStake)
        expect(await chain.readHub('isRefunded', lobby.id, address)).toBe(refunded)
      }
    }
    await expectCleanSync()
  })

  it('keeps a game with no engine, and names the others’ rules', async () => {
    const { games, replays, lobbies } = await readTables(database)
    expect(games.find(({ address }) => address === mocks.scripted)).toMatchObject({ rulesId: null, hasLiveness: false })
    expect(games.find(({ address }) => address === chain.games.bones)).toMatchObject({
      rulesId: 'bones',
      hasLiveness: true,
    })
    const statusesOf = (game) =>
      new Set(replays.filter(({ lobbyId }) => lobbies[lobbyId - 1n].game === game).map(({ status }) => status))
    expect(statusesOf(mocks.scripted)).toEqual(new Set(['NO_ENGINE']))
    expect(statusesOf(chain.games.bones)).toEqual(new Set(['VERIFIED']))
  })

  it('lets an analyst type an address in any letter case, and describes every column', async () => {
    const count = async (address) =>
      (await sql.raw(`select count(*) from lobbies where game = '${address}'`).execute(database.db)).rows[0].count
    expect(await count(mocks.scripted)).toBeGreaterThan(0n)
    expect(await count(mocks.scripted.toUpperCase())).toBe(await count(mocks.scripted))
    const { rows } = await sql`
      select relname, attname from pg_attribute join pg_class on pg_class.oid = attrelid
      where relnamespace = 'public'::regnamespace and relkind = 'r' and attnum > 0
        and col_description(attrelid, attnum) is null`.execute(database.db)
    expect(rows).toEqual([])
  })
})

describe('a reorg ends with the tables of a fresh sync', () => {
  it('at the same height, with no block after it', async () => {
    await follow()
    const before = await chain.readHub('eventCount')
    await reorg(6)
    expect(await chain.readHub('eventCount')).toBeLessThan(before)
    await expectCleanSync()
  })

  it('to a shorter chain, with no block after it', async () => {
    const fork = await chain.client.snapshot()
    await act(25)
    await follow()
    await chain.client.revert({ id: fork })
    await expectCleanSync()
  })

  it('far below FINALITY_BLOCKS, to other matches with the same lobby ids', async () => {
    const fork = await chain.client.snapshot()
    await act(50)
    await follow({ finalityBlocks: 2n })
    await chain.client.revert({ id: fork })
    await act(60)
    await expectCleanSync()
  })

  it('while the indexer is down', async () => {
    await reorg(40)
    await act(20)
    await follow()
    await expectCleanSync()
  })

  it('that takes a divergence with it', async () => {
    const id = await chain.seatBones({ game: chain.games.bonesDrifted })
    const divergences = () =>
      database.db.selectFrom('replayDivergences').select('step').where('lobbyId', '=', id).execute()
    const verdict = () => database.db.selectFrom('replays').select('status').where('lobbyId', '=', id).execute()
    await follow()
    const fork = await chain.client.snapshot()
    await playKnockOut(chain, mocks, id)
    await caughtUp(chain, database)
    expect([await divergences(), await verdict()]).toEqual([[{ step: 8 }], [{ status: 'DIVERGED' }]])

    await chain.client.revert({ id: fork })
    await chain.client.mine({ blocks: 20 })
    await caughtUp(chain, database)
    expect([await divergences(), await verdict()]).toEqual([[], [{ status: 'VERIFIED' }]])
  })

  it('that takes every lobby, and lists another contract at a game’s address', async () => {
    await follow()
    await chain.client.revert({ id: beforeMocks })
    const impostor = await chain.deployMock('ListedWaits')
    expect(impostor).toBe(mocks.scripted)
    await chain.writeHub(chain.owner, 'setGame', impostor, true, chain.owner)
    await expectCleanSync()
    expect((await readTables(database)).games).toContainEqual(
      expect.objectContaining({ address: impostor, hasLiveness: true }),
    )
  })
})
