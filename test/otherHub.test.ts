import { writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { encodeAbiParameters, encodeFunctionData, parseAbiParameters } from 'viem'
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest'
import { readSyncStatus } from '../db/readSyncStatus.js'
import { bones, decodeLivenessAction, lobbyPhases } from '../engine/index.js'
import { audit } from '../replay/audit/audit.js'
import { startRpcProxy } from './faults/startRpcProxy.js'
import { openParlour } from './otherHub/openParlour.js'
import { abi, blindParlour, parlour } from './otherHub/parlour.js'
import { startTestChain } from './support/chain.js'
import { createCli, graphql } from './support/cli.js'
import { createTestDatabase } from './support/database.js'
import { startRoles } from './support/roles.js'
import { emptyTables } from './support/tables.js'

let chain, database, room, roles, alice, bob, carol

beforeAll(async () => {
  ;[chain, database] = await Promise.all([startTestChain(), createTestDatabase()])
  ;[alice, bob, carol] = chain.players
})
beforeEach(async () => {
  await emptyTables(database)
  room = await openParlour(chain)
})
afterEach(() => roles?.stop().catch(() => {}))
afterAll(() => Promise.all([chain?.stop(), database?.stop()]))

async function follow(adapter, options = {}) {
  await roles?.stop().catch(() => {})
  roles = await startRoles({ ...chain, hub: room.hub }, database, { adapter, startBlock: room.startBlock, ...options })
}

const until = (read) => expect.poll(read, { interval: 30 })
const rowsOf = (table, ...order) =>
  order.reduce((query, by) => query.orderBy(by), database.db.selectFrom(table).selectAll()).execute()
const statuses = async () => (await rowsOf('replays', 'lobbyId')).map(({ status }) => status)
const problem = async () => (await readSyncStatus(database.db))?.notReady

async function caughtUp() {
  await until(async () => {
    const [head, status] = [await chain.client.getBlock(), await readSyncStatus(database.db)]
    const [{ headHash }] = await rowsOf('chain')
    const isRebuilding = (await rowsOf('cursors')).some(({ rewindTo, refoldFrom }) => (rewindTo ?? refoldFrom) !== null)
    const isCurrent = status.indexedBlock === head.number && status.replayedCount === status.logLength
    return headHash === head.hash && isCurrent && !isRebuilding
  }).toBe(true)
}

const audited = (adapter) => audit({ db: database.db, rpc: chain.rpc, hub: room.hub, adapter })
const knocksOut = ({ boards, turn, die }, move) => move.kind === 'PLACE' && boards[1 - turn][move.column].includes(die)

describe('a hub that we did not write', () => {
  it('is indexed, replayed, unblocked and paid from a config file, and `status` says what is off', async () => {
    const cli = createCli({ DATABASE_URL: database.url, RPC_URL: chain.rpcUrl, HUB_ADDRESS: room.hub })
    onTestFinished(cli.close)
    expect(await cli.run(['run'])).toMatchObject({ code: 2, stderr: expect.stringContaining('needs an adapter') })
    const adapter = fileURLToPath(new URL('otherHub/parlour.ts', import.meta.url))
    writeFileSync(
      cli.path('potkeeper.config.ts'),
      `import { blindParlour } from '${adapter}'\nexport default { hub: blindParlour }`,
    )
    const table = await room.seat()
    const before = await Promise.all([alice, bob].map((player) => chain.balanceOf(player)))
    const url = `${await cli.start(['run'], { KEEPER_PRIVATE_KEY: chain.keeperKey, POLL_INTERVAL_MS: '50' }).url()}/graphql`
    const fields = 'phase settlement { winner fee } replay { status } steps(first: 50) { nodes { data } }'
    const lobby = async () => (await graphql(url, `{ lobby(id: "${table}") { ${fields} } }`)).lobby
    const sent = async () =>
      (await lobby())?.steps.nodes.flatMap(({ data }) => decodeLivenessAction(data)?.action ?? [])

    await chain.passTime(11)
    await until(async () => (await lobby())?.phase).toBe('WAITING_PLAYER_ACTION')
    for (const count of [1, 2, 3, 4]) {
      await chain.passTime(101)
      await until(sent).toEqual(Array(count).fill('SKIP'))
    }
    const { players, turn } = bones.codecs.state.decode((await room.read(table)).gameState)
    const winner = players[1 - turn]
    await chain.passTime(101)
    await caughtUp()
    await chain.passTime(200)
    await until(lobby).toMatchObject({ settlement: { winner, fee: '100' }, replay: { status: 'VERIFIED' } })
    expect(await sent()).toEqual(['SKIP', 'SKIP', 'SKIP', 'SKIP', 'FORFEIT'])
    expect(await chain.balanceOf(winner)).toBe(before[1 - turn] + 1900n)

    const status = JSON.parse((await cli.run(['status', '--json'])).stdout)
    expect(status).toMatchObject({ adapter: 'parlour+blind from block 0', digest: null })
    expect(status.gaps.map(({ name }) => name).sort()).toEqual(['digest', ...blindParlour.lacks].sort())
    expect((await cli.run(['status'])).stdout).toMatch(/Off +The hub logs no gameState\. Replay compares no states/)
    expect(await cli.run(['audit'])).toMatchObject({ code: 0, stdout: expect.stringContaining('Compared 1 lobbies') })
  })

  it.each([parlour, blindParlour])('has its claims and refunds sent, with build $build', async (adapter) => {
    const game = await chain.deployMock('ScriptedGame')
    const shared = await room.seat({ game, config: '0x', seats: [alice, bob] })
    const draw = ['0x', lobbyPhases.indexOf('RESOLVED'), false, []]
    await room.send(
      alice,
      'play',
      shared,
      encodeAbiParameters(parseAbiParameters('(bytes, uint8, bool, address[])'), [draw]),
    )
    await room.seat({ seats: [carol] })
    await chain.passTime(86_400)
    await follow(adapter, { roles: ['indexer', 'replay', 'workers'] })
    await until(() => chain.balanceOf(room.hub)).toBe(0n)
    await caughtUp()
    expect(await rowsOf('claims', 'recipient')).toMatchObject(
      [alice, bob].sort().map((recipient) => ({ recipient, amount: 950n })),
    )
    expect(await rowsOf('refunds')).toMatchObject([{ participant: carol, amount: 1000n }])
    expect(await statuses()).toEqual(['NO_ENGINE', 'VERIFIED'])
    expect(await audited(adapter)).toMatchObject({ lobbies: 2, findings: [] })
  })

  it('shows a drifted game at its first knock-out if it logs states, and once if it does not', async () => {
    await room.playBones(await room.seat())
    const step = await room.playBones(await room.seat({ game: chain.games.bonesDrifted }), knocksOut)
    await room.playBones(await room.seat({ game: chain.games.bonesDrifted }))
    await follow(parlour)
    await caughtUp()
    expect(await statuses()).toEqual(['VERIFIED', 'DIVERGED', 'DIVERGED'])
    expect((await rowsOf('replayDivergences')).filter(({ lobbyId }) => lobbyId === 1n)).toMatchObject([
      { step, kind: 'STATE' },
    ])

    await follow(blindParlour)
    await until(async () => (await rowsOf('chain'))[0].adapter).toContain('blind')
    await caughtUp()
    // The second match has not yet done anything that the engine, from its own state, would not.
    expect(await statuses()).toEqual(['VERIFIED', 'VERIFIED', 'DIVERGED'])
    expect(new Set((await rowsOf('replayDivergences')).map(({ position }) => position)).size).toBe(1)
  })

  it('is followed through a restart and a reorg', async () => {
    const table = await room.seat()
    await room.send(alice, 'play', table, '0x')
    await follow(blindParlour)
    await caughtUp()
    await follow(blindParlour)
    const snapshot = await chain.client.snapshot()
    await room.send(alice, 'play', table, '0x1fbe2408'.padEnd(74, '0'))
    await room.seat()
    await caughtUp()
    expect(await rowsOf('settlements')).toMatchObject([{ winner: bob }])

    await chain.client.revert({ id: snapshot })
    await room.send(bob, 'play', table, '0x1fbe2408'.padEnd(74, '0'))
    await chain.client.mine({ blocks: 80 })
    await caughtUp()
    expect(await rowsOf('settlements')).toMatchObject([{ winner: alice }])
    expect(await statuses()).toEqual(['VERIFIED'])
    expect(await audited(blindParlour)).toMatchObject({ lobbies: 1, findings: [] })
  })

  it('gets the same log from a provider that repeats, reorders and silently caps its answers', async () => {
    await room.playBones(await room.seat())
    await chain.client.mine({ blocks: 70 })
    await follow(parlour)
    await caughtUp()
    const clean = await rowsOf('events', 'position')

    const proxy = await startRpcProxy(chain.rpcUrl)
    onTestFinished(proxy.stop)
    proxy.fault = async (request, forward) => {
      if (request.method !== 'eth_getLogs') return undefined
      const { result } = await forward(request)
      // Logs that the adapter has no use for bring the answer up to the cap.
      const kept = result.slice(0, 40)
      const filler =
        result.length < 40
          ? []
          : Array.from({ length: 960 }, (_, index) => ({
              ...kept[0],
              topics: [],
              logIndex: `0x${(index + 4096).toString(16)}`,
            }))
      return { result: [...kept, ...filler, ...kept.slice(0, 3)].reverse() }
    }
    const toEvents = (log, all) =>
      log.topics.length > 0
        ? parlour.toEvents(
            log,
            all.filter(({ topics }) => topics.length > 0),
          )
        : []
    await follow({ ...parlour, build: '2', toEvents }, { rpcUrls: [proxy.url] })
    await until(async () => (await rowsOf('chain'))[0].adapter).toContain('parlour+2')
    await caughtUp()
    expect(await rowsOf('events', 'position')).toEqual(clean)
  })

  it('waits at a log that its adapter gets wrong, and says which and why', async () => {
    await room.seat()
    const toEvents = (...args) =>
      parlour.toEvents(...args).map((event) => (event.amount ? { ...event, amount: 'lots' } : event))
    await follow({ ...parlour, build: '0', toEvents })
    await until(problem).toMatch(
      /parlour fails at log 0 of transaction 0x\w{64}: Contributed\.amount is "lots", and must be/,
    )
    await follow(parlour, { startBlock: (await chain.client.getBlockNumber()) - 1n })
    await until(problem).toMatch(/lobby 0 was never opened: START_BLOCK may be too late/)
    await follow(parlour)
    await caughtUp()
    expect(await rowsOf('lobbies')).toMatchObject([{ id: 0n, pot: 2000n }])

    await follow(undefined)
    await expect(roles.running).rejects.toThrow(/through the adapter parlour\+1 .* has no `hub`/)
    expect(await rowsOf('lobbies')).toHaveLength(1)
  })

  it('keeps the first of two requests for randomness at one step', async () => {
    await room.send(alice, 'play', await room.seat(), '0x')
    const retried = (event) =>
      [7, 8].map((requestId) => ({ name: 'RandomnessRequested', lobbyId: event.lobbyId, requestId }))
    const toEvents = (...args) =>
      parlour.toEvents(...args).flatMap((event) => (event.randomness ? [...retried(event), event] : [event]))
    await follow({ ...parlour, toEvents })
    await caughtUp()
    expect(await rowsOf('randomnessRequests')).toMatchObject([{ step: 1, requestId: 7n }])
  })

  it('reports a lobby that its adapter cannot read, and one whose refund is mined to no effect', async () => {
    const [unread, closed] = [await room.seat(), await room.seat({ seats: [carol] })]
    await room.send(alice, 'play', unread, '0x')
    await room.send(carol, 'close', closed)
    await chain.passTime(3600)
    const calls = { refund: () => encodeFunctionData({ abi, functionName: 'peek', args: [0] }) }
    const readLobby = (call) => parlour.readLobby(call, 99)
    await follow({ ...blindParlour, calls, readLobby }, { roles: ['indexer', 'workers'] })
    await until(async () => {
      await database.db
        .updateTable('duties')
        .set({ retryAt: new Date(0) })
        .where('attempts', '<', 4)
        .execute()
      return rowsOf('stuckLobbies', 'lobbyId')
    }).toMatchObject([
      { kind: 'NO_WAY_ON', reason: expect.stringContaining('adapter cannot read it: The hub') },
      { kind: 'REFUSED', reason: `The refund for ${carol} keeps failing: It is mined, and the log shows no change` },
    ])
    const [{ retryAt, updatedAt }] = await rowsOf('duties')
    expect(retryAt - updatedAt).toBe(80_000)
  })

  it('fails its audit if the adapter leaves a log out', async () => {
    await room.send(alice, 'close', await room.seat())
    const toEvents = (...args) => parlour.toEvents(...args).filter(({ name }) => name !== 'LobbyCancelled')
    await follow({ ...parlour, toEvents })
    await caughtUp()
    expect((await audited(parlour)).findings).toEqual([
      { subject: 'lobby 0', field: 'phase', indexed: 'WAITING_FOR_PLAYERS', chain: 'CANCELLED' },
    ])
  })
})
