import { toFunctionSelector, toHex, zeroAddress } from 'viem'
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { readSyncStatus } from '../../db/readSyncStatus.js'
import { tournamentParts, tournamentsCode } from '../../devnet/tournamentsCode.js'
import { firstTimes, outages, rangeLimits, tamperings } from '../faults/providerFaults.js'
import { startGateway } from '../faults/startGateway.js'
import { startRpcProxy } from '../faults/startRpcProxy.js'
import { loggedBy, setCreationOpen, storedEvents } from '../support/bothLogs.js'
import { startTestChain } from '../support/chain.js'
import { createTestDatabase } from '../support/database.js'
import { caughtUp, startRoles } from '../support/roles.js'
import { createReference, emptyTables, readTables, tournamentTables } from '../support/tables.js'
import { createTournaments } from '../support/tournaments.js'

// The chain starts as a hub with no tournaments. Each test, and each group with a history of its own, reverts to that.
let chain, database, reference, proxy, roles, incidents, before

const REVERTING_CODE = '0x60006000fd'
const narrow = rangeLimits['a wording that nobody has seen']
const isLogsOf = (address, { method, params }) => method === 'eth_getLogs' && params[0].address === address
const isCall = (name, { method, params }) => method === 'eth_call' && params[0].data === toFunctionSelector(name)
const onLogsOf = (address, fault) => (request, forward) =>
  isLogsOf(address, request) ? fault(request, forward) : undefined
const inTurn =
  (...faults) =>
  async (request, forward) => {
    for (const fault of faults) {
      const answer = await fault(request, forward)
      if (answer) return answer
    }
  }

const status = () => readSyncStatus(database.db)
const faultCount = () => proxy.requests.filter(({ faulted }) => faulted).length
const list = (game) => chain.writeHub(chain.owner, 'setGame', game, true, zeroAddress)
const hubEvent = () => chain.writeHub(chain.owner, 'setFeeRate', 100)
const mine = (blocks) => chain.client.mine({ blocks })

async function deploy(hub = chain.hub) {
  const hash = await chain.client.sendTransaction({ account: chain.owner, data: tournamentsCode(hub) })
  const { contractAddress: tournaments } = await chain.client.waitForTransactionReceipt({ hash, pollingInterval: 20 })
  return createTournaments({ ...chain, tournaments })
}

async function follow(options) {
  await roles?.stop()
  const onIncident = (kind) => incidents.push(kind)
  roles = await startRoles(chain, database, { rpcUrls: [proxy.url], patienceMs: 100, onIncident, ...options })
}

async function expectLog(cup) {
  await expect.poll(async () => (await status()).tournaments).toBe(cup?.address ?? null)
  await caughtUp(chain, database)
  expect(await storedEvents(database)).toEqual(await loggedBy(chain, chain.hub, cup?.address))
  const [count, digest] = cup ? await cup.read('logTail') : [0n, null]
  expect(await status()).toMatchObject({
    digest: (await chain.readHub('logTail'))[1],
    tournamentsCount: count,
    ...(count > 0n && { tournamentsDigest: digest }),
  })
}

async function expectCleanSync(cup) {
  await expectLog(cup)
  expect(await readTables(database)).toEqual(await reference.tablesOf(chain))
}

beforeAll(async () => {
  ;[chain, database, reference] = await Promise.all([startTestChain(), createTestDatabase(), createReference()])
  const deployedAt = await createTournaments(chain).read('startBlock')
  await chain.rpc.request('anvil_rollback', [Number((await chain.client.getBlockNumber()) - deployedAt) + 1])
  expect(await chain.client.getCode({ address: chain.tournaments })).toBeUndefined()
  for (const player of chain.players) await chain.equip(player)
})
beforeEach(async () => {
  ;[proxy, before, incidents] = [await startRpcProxy(chain.rpcUrl), await chain.client.snapshot(), []]
  await emptyTables(database)
})
afterEach(async () => {
  await roles?.stop()
  proxy.stop()
  await chain.client.revert({ id: before })
})
afterAll(() => Promise.all([chain.stop(), database.stop(), reference.stop()]))

describe('with a finished tournament', () => {
  let cup, clean, bare

  beforeAll(async () => {
    bare = await chain.client.snapshot()
    cup = await deploy()
    await list(cup.drawGame)
    const id = await cup.seeded({ players: chain.players.slice(0, 3) })
    await cup.playOut(id)
    await cup.windUp(id)
    clean = await reference.tablesOf(chain)
  })
  afterAll(() => chain.client.revert({ id: bare }))

  async function expectCleanTables() {
    await caughtUp(chain, database)
    expect(await readTables(database)).toEqual(clean)
  }

  const forged = tamperings['a log forged, with every later digest made to match']
  const moveInBlock = async (request, forward) => {
    const { result } = await forward(request)
    // The fourth word is the hub's count.
    const moved = ({ data, ...log }) => ({ ...log, data: `${data.slice(0, 194)}${'0'.repeat(64)}${data.slice(258)}` })
    return { result: result.map(moved) }
  }

  it.each([...Object.entries(tamperings), ['its places among the hub’s events changed', moveInBlock]])(
    'ends with clean tables when the tournaments’ log has %s',
    async (_, fault) => {
      proxy.fault = firstTimes(1, onLogsOf(cup.address, fault))
      await follow()
      await expectCleanTables()
      expect(faultCount()).toBe(1)
    },
  )

  it('has rows in every table of tournaments', () => {
    expect(tournamentTables.filter((table) => clean[table].length > 0)).toHaveLength(7)
  })

  it('finds it in a first sync, and asks for no block twice', async () => {
    proxy.fault = narrow
    await follow()
    await expectLog(cup)
    for (const address of [chain.hub, cup.address]) {
      const blocks = proxy.requests
        .filter((request) => isLogsOf(address, request) && !request.faulted)
        .flatMap(({ params: [{ fromBlock, toBlock }] }) =>
          Array.from({ length: toBlock - fromBlock + 1 }, (_, index) => Number(fromBlock) + index),
        )
      expect(new Set(blocks).size).toBe(blocks.length)
      expect(blocks.length).toBeGreaterThan(20)
    }
    expect(incidents).toEqual([])
  })

  it('stores none of the hub’s events past a tournament’s that is always left out, and says why', async () => {
    const lost = clean.events.filter(({ contract }) => contract === cup.address)[6]
    proxy.fault = async (request, forward) =>
      JSON.parse(JSON.stringify(await forward(request)).replace(lost.data, '0x'))
    await follow()
    await expect
      .poll(async () => (await status()).notReady)
      .toBe("The provider's logs are not the hub's: of its tournaments, event 6 is missing")
    const { events } = await readTables(database)
    expect(events.at(-1).contract).toBe(cup.address)
    expect(events.at(-1).blockNumber).toBeLessThan(lost.blockNumber)
    expect(events).toEqual(clean.events.slice(0, events.length))
    proxy.fault = undefined
    await expectCleanTables()
  })

  it.each(['keeps', 'prunes'])('takes back forged events that it stored, on a node that %s state', async (node) => {
    const { hash } = await chain.client.getBlock()
    const prune = ({ method, params }) =>
      node === 'prunes' && method === 'eth_call' && params[1] !== 'latest' && params[1].blockHash !== hash
        ? { result: '0x' }
        : undefined
    // It stops short of the tail that would give it away, so what is whole of it is stored.
    const forgeStart = async (request, forward) => ({ result: (await forged(request, forward)).result.slice(0, -1) })
    proxy.fault = inTurn(prune, firstTimes(1, onLogsOf(cup.address, forgeStart)))
    await follow()
    await expectCleanTables()
    expect(incidents).toContain('reorg')
  })

  it('stores the hub’s history while the tournaments are silent, and resumes from the middle', async () => {
    for (let count = 0; count < 30; count++) await hubEvent()
    const { blockNumber: last } = await setCreationOpen(chain, cup.address, true)
    const hangAtEnd = ({ params }) => (BigInt(params[0].toBlock) >= last - 1n ? 'hang' : undefined)
    proxy.fault = inTurn(narrow, onLogsOf(chain.hub, hangAtEnd))
    await follow()
    await expect.poll(async () => (await status()).logLength).toBeGreaterThan(clean.events.length + 10)
    proxy.fault = undefined
    await follow()
    await expectCleanSync(cup)
  })

  it('reads both logs from a gateway', async () => {
    await mine(110)
    const gateway = await startGateway(chain, Number(await chain.client.getBlockNumber()))
    await follow({ gatewayUrl: gateway.url })
    await expectLog(cup).finally(gateway.stop)
    expect(new Set(gateway.queries.map(({ logs }) => logs[0].address[0]))).toEqual(new Set([chain.hub, cup.address]))
    expect(proxy.requests.filter(({ method }) => method === 'eth_getLogs')).toEqual([])
  })

  it.each(['rules()', 'TOURNAMENTS()', 'HUB()'])('stores nothing while the provider fails at %s', async (name) => {
    proxy.fault = (request) => (isCall(name, request) ? outages['HTTP 503']() : undefined)
    await follow()
    await expect.poll(() => incidents).toContain('fault')
    expect(await storedEvents(database)).toEqual([])
    proxy.fault = undefined
    await expectCleanTables()
  })

  it('cuts a log that was filled past the listing without them, back to their first event only', async () => {
    // So the database is left as a release that knew no tournaments left it.
    proxy.fault = (request) => (isCall('TOURNAMENTS()', request) ? { error: { code: 3, message: 'no' } } : undefined)
    await follow()
    await expectLog(undefined)
    await roles.stop()
    Object.assign(proxy, { fault: undefined, requests: [] })
    await follow()
    await expectLog(cup)
    await expectCleanTables()
    const first = clean.events.findIndex(({ contract }) => contract === cup.address)
    const [{ params }] = proxy.requests.filter((request) => isLogsOf(chain.hub, request))
    expect(BigInt(params[0].fromBlock)).toBe(clean.events[first - 1].blockNumber + 1n)
  })

  it.each([
    ['a tournament’s', () => setCreationOpen(chain, cup.address, true)],
    ['the hub’s', hubEvent],
  ])('takes back a reorg that leaves %s event last', async (_, logLast) => {
    await logLast()
    const fork = await chain.client.snapshot()
    await cup.seeded({ players: chain.players.slice(0, 2) })
    await follow()
    await expectLog(cup)
    await chain.client.revert({ id: fork })
    await expectLog(cup)
    await cup.create()
    await hubEvent()
    await expectCleanSync(cup)
    expect(incidents).toEqual(['reorg'])
  })
})

describe('while it follows a hub with none', () => {
  beforeEach(async () => {
    await follow()
    await expectLog(undefined)
  })

  async function callsForEmptyBlock() {
    proxy.requests = []
    await mine(1)
    await caughtUp(chain, database)
    return proxy.requests.filter(({ method }) => method !== 'eth_getBlockByNumber').map(({ params }) => params[0].to)
  }

  it('takes up tournaments when they are listed, for one more call a head', async () => {
    expect(await callsForEmptyBlock()).toEqual([chain.hub])
    const cup = await deploy()
    await list(cup.drawGame)
    await expectLog(cup)
    expect((await callsForEmptyBlock()).sort()).toEqual([chain.hub, cup.address].sort())
    await cup.seeded({ players: chain.players.slice(0, 2) })
    await expectCleanSync(cup)
  })

  it('goes back for an event that is older than the listing, and forgets it with the listing', async () => {
    const cup = await deploy()
    await setCreationOpen(chain, cup.address, true)
    await hubEvent()
    await expectLog(undefined)
    const unlisted = await chain.client.snapshot()
    await list(cup.drawGame)
    await cup.create()
    await expectCleanSync(cup)
    await chain.client.revert({ id: unlisted })
    await expectCleanSync(undefined)
  })

  it('forgets them when the chain is reset, and takes up others', async () => {
    const reset = await chain.client.snapshot()
    const first = await deploy()
    await list(first.drawGame)
    await first.create()
    await expectLog(first)
    await chain.client.revert({ id: reset })
    await hubEvent()
    const second = await deploy()
    expect(second.address).not.toBe(first.address)
    await list(second.drawGame)
    await second.create({ size: 8 })
    await expectCleanSync(second)
  })

  it('passes over tournaments whose log turns false once the operator says so, and takes the next', async () => {
    const [liar, cup] = [await deploy(), await deploy()]
    await list(liar.drawGame)
    await liar.create()
    await expectLog(liar)
    // The count shares slot 0 with the digest, in its low bits.
    const slot = { address: liar.address, index: 0 }
    const tail = BigInt(await chain.client.getStorageAt({ address: liar.address, slot: '0x0' }))
    await chain.client.setStorageAt({ ...slot, value: toHex(tail + 1n, { size: 32 }) })
    await list(cup.drawGame)
    await cup.create()
    await expect.poll(async () => (await status()).notReady).toMatch(/of its tournaments, event 1 is missing/)
    await follow({ ignoredTournaments: [liar.address] })
    await expectLog(cup)
  })

  it('goes back for an event that a stale tail hid', async () => {
    const tail = await chain.rpc.request('eth_call', [
      { to: chain.hub, data: toFunctionSelector('logTail()') },
      'latest',
    ])
    proxy.fault = (request) => (isCall('logTail()', request) ? { result: tail } : undefined)
    await hubEvent()
    const hidden = await chain.client.getBlockNumber({ cacheTime: 0 })
    const ingested = database.db.selectFrom('chain').select('ingestedBlock')
    await expect.poll(() => ingested.executeTakeFirst()).toEqual({ ingestedBlock: hidden })
    proxy.fault = undefined
    await hubEvent()
    await expectCleanSync(undefined)
  })

  it('takes no game that reverts or lies, and of two true ones the first', async () => {
    const [cup, later, foreign, broken] = [await deploy(), await deploy(), await deploy(chain.provider), await deploy()]
    const [reverting, copy] = [`0x${'a1'.repeat(20)}`, `0x${'a2'.repeat(20)}`]
    await chain.client.setCode({ address: reverting, bytecode: REVERTING_CODE })
    await chain.client.setCode({ address: broken.address, bytecode: REVERTING_CODE })
    await chain.client.setCode({ address: copy, bytecode: await chain.client.getCode({ address: later.drawGame }) })
    for (const game of [reverting, copy, foreign.drawGame, tournamentParts(broken.address).draw]) await list(game)
    await expectLog(undefined)
    for (const one of [cup, later]) {
      await list(one.drawGame)
      await one.create()
    }
    await expectCleanSync(cup)
  })
})

it.each(['is gone', 'is not listed'])(
  'forgets events stored ahead of their listing, if a reorg then means that the contract %s',
  async (fate) => {
    const cup = await deploy()
    await setCreationOpen(chain, cup.address, true)
    await mine(12)
    await setCreationOpen(chain, cup.address, false)
    await hubEvent()
    await follow()
    await expectLog(undefined)
    await roles.stop()
    const fork = await chain.client.snapshot()
    await mine(25)
    await list(cup.drawGame)
    const { blockNumber: last } = await setCreationOpen(chain, cup.address, true)
    const hangAtEnd = ({ params }) => (BigInt(params[0].toBlock) >= last ? 'hang' : undefined)
    proxy.fault = inTurn(narrow, onLogsOf(cup.address, hangAtEnd))
    await follow()
    await expect.poll(async () => (await status()).tournamentsCount).toBe(1n)
    await roles.stop()

    await chain.client.revert({ id: fork })
    if (fate === 'is gone') await chain.client.setCode({ address: cup.address, bytecode: '0x' })
    await hubEvent()
    proxy.fault = undefined
    await follow()
    await expectCleanSync(undefined)
  },
)
