import pino from 'pino'
import { encodeFunctionData, parseAbi, toFunctionSelector } from 'viem'
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { readSyncStatus } from '../db/readSyncStatus.js'
import { startAnvil } from '../devnet/startAnvil.js'
import { firstTimes, lags, mixForks, outages, rangeLimits, tamperings } from './faults/providerFaults.js'
import { startGateway } from './faults/startGateway.js'
import { startRpcProxy } from './faults/startRpcProxy.js'
import { startTestChain } from './support/chain.js'
import { createTestDatabase } from './support/database.js'
import { caughtUp, startRoles } from './support/roles.js'
import { seededRandom } from './support/seededRandom.js'
import { emptyTables, readTables } from './support/tables.js'
import { addMocks, createTraffic } from './support/traffic.js'

// Each test syncs one history through a provider that is wrong in one way, and must end with the same tables.
let chain, database, mocks, act, clean, proxy, other, roles, incidents, warnings, history

async function follow(options = {}) {
  const log = pino({ level: 'warn' }, { write: (line) => warnings.push(JSON.parse(line).msg) })
  const onIncident = (kind) => incidents.push(kind)
  roles = await startRoles(chain, database, { rpcUrls: [proxy.url], timeoutMs: 400, onIncident, log, ...options })
}

async function expectCleanTables(expected = clean) {
  await caughtUp(chain, database)
  expect(await readTables(database)).toEqual(expected)
}

async function syncCleanly() {
  await roles?.stop()
  await emptyTables(database)
  await follow({ rpcUrls: [chain.rpcUrl], timeoutMs: undefined })
  await caughtUp(chain, database)
  await roles.stop()
  return readTables(database)
}

const callsTo = ({ requests }, method) => requests.filter((request) => request.method === method)
const faultCount = () => proxy.requests.filter(({ faulted }) => faulted).length
const notReady = async () => (await readSyncStatus(database.db)).notReady

beforeAll(async () => {
  ;[chain, database] = await Promise.all([startTestChain(), createTestDatabase()])
  mocks = await addMocks(chain)
  act = createTraffic(chain, mocks, seededRandom('provider'))
  await act(90)
  ;[incidents, warnings, proxy] = [[], [], {}]
  clean = await syncCleanly()
})
beforeEach(async () => {
  ;[proxy, other] = await Promise.all([startRpcProxy(chain.rpcUrl), startRpcProxy(chain.rpcUrl)])
  ;[incidents, warnings] = [[], []]
  history = await chain.client.snapshot()
  await emptyTables(database)
})
afterEach(async () => {
  await roles.stop()
  for (const one of [proxy, other]) one.stop()
  await chain.client.revert({ id: history })
})
afterAll(() => Promise.all([chain.stop(), database.stop()]))

describe('a provider that refuses wide ranges', () => {
  it.each(Object.entries(rangeLimits))('with %s', async (_, fault) => {
    proxy.fault = fault
    await follow()
    await expectCleanTables()
    expect(faultCount()).toBeGreaterThan(0)
  })

  it('is asked for several ranges at once', async () => {
    let [now, most] = [0, 0]
    proxy.fault = async (request, forward) => {
      const refusal = rangeLimits['a wording that nobody has seen'](request)
      if (refusal || request.method !== 'eth_getLogs') return refusal
      most = Math.max(most, ++now)
      return forward(request).finally(() => now--)
    }
    await follow()
    await expectCleanTables()
    expect(most).toBeGreaterThan(1)
  })
})

describe('a provider that cuts even one block’s logs short without a word', () => {
  it('has that block read from its receipts', async () => {
    const id = await chain.open(chain.owner, { game: mocks.scripted })
    const crowd = await chain.deployMock('Crowd')
    const abi = parseAbi(['function enter(address hub, uint256 lobbyId, uint256 count)'])
    await chain.client.sendTransaction({
      account: chain.owner,
      to: crowd,
      data: encodeFunctionData({ abi, args: [chain.hub, id, 40n] }),
    })
    await syncCleanly()
    const expected = await readTables(database)
    const last = expected.events.at(-1).blockNumber
    await emptyTables(database)
    proxy.fault = async (request, forward) => {
      if (request.method !== 'eth_getLogs') return undefined
      const { result } = await forward(request)
      return { result: result.filter((log) => BigInt(log.blockNumber) < last || Number(log.logIndex) < 30) }
    }
    await follow()
    await expectCleanTables(expected)
    expect(callsTo(proxy, 'eth_getBlockReceipts').length).toBeGreaterThan(0)
  })
})

describe('a provider that answers calls wrongly', () => {
  const isRules = ({ method, params }) => method === 'eth_call' && params[0].data === toFunctionSelector('rules()')

  it('with a failure in words that nobody has seen holds up neither the game nor the replay', async () => {
    proxy.fault = (request) => (isRules(request) ? { error: { code: -32099, message: 'kaput' } } : undefined)
    await follow()
    await caughtUp(chain, database)
    const { games } = await readTables(database)
    expect(games.map(({ rulesId }) => rulesId)).toEqual(clean.games.map(() => null))
  })

  it('with nothing is asked again by the next leader, and what followed from it is mended', async () => {
    const isOfHub = ({ params }) => params[0].to === chain.hub
    proxy.fault = (request) => (request.method === 'eth_call' && !isOfHub(request) ? { result: '0x' } : undefined)
    await follow()
    await caughtUp(chain, database)
    expect(await readTables(database)).not.toEqual(clean)
    await roles.stop()
    proxy.fault = undefined
    await follow()
    await expect.poll(() => readTables(database)).toEqual(clean)
  })
})

describe('a provider that fails', () => {
  it.each(Object.entries(outages))('with %s, once for each method', async (_, fault) => {
    const failed = new Set()
    proxy.fault = (request, forward) => {
      const kind = `${request.method} ${request.params[0]?.data?.slice(0, 10)}`
      const isNew = !failed.has(kind) && (request.method !== 'eth_call' || failed.size < 6)
      return isNew && failed.add(kind) ? fault(request, forward) : undefined
    }
    await follow({ rpcUrls: [proxy.url, `${proxy.url}/again`] })
    await expectCleanTables()
    expect(callsTo(proxy, 'eth_getLogs')[0].faulted).toBe(true)
  })

  it('is left alone for as long as its Retry-After asks', async () => {
    const throttle = outages['HTTP 429 with Retry-After']
    proxy.fault = firstTimes(1, (request) => (request.method === 'eth_getLogs' ? throttle() : undefined))
    await follow()
    await expectCleanTables()
    const [refused, next] = callsTo(proxy, 'eth_getLogs')
    expect(next.at - refused.at).toBeGreaterThan(990)
  })

  it('shows as not ready, with the reason, until it is back', async () => {
    await follow()
    await expect.poll(notReady).toBeNull()
    proxy.fault = outages['HTTP 503']
    await expect.poll(notReady).toMatch(/RPC endpoint \(http:\/\/127.0.0.1:\d+\) answered HTTP 503/)
    expect(incidents).toContain('fault')
    proxy.fault = undefined
    await expect.poll(notReady).toBeNull()
  })
})

describe('a provider that lags, or tampers with logs', () => {
  it.each(Object.entries(tamperings))('with %s', async (_, fault) => {
    proxy.fault = firstTimes(2, fault)
    await follow()
    await expectCleanTables()
    expect(faultCount()).toBeGreaterThan(0)
  })

  it.each(Object.entries(lags))('with %s, which is no reorg', async (_, fault) => {
    await follow({ patienceMs: 60_000 })
    await caughtUp(chain, database)
    await roles.stop()
    await act(4)
    proxy.fault = firstTimes(2, fault)
    await follow({ patienceMs: 60_000 })
    await caughtUp(chain, database)
    expect(faultCount()).toBeGreaterThan(0)
    expect(incidents).not.toContain('reorg')
    expect(await readTables(database)).toEqual(await syncCleanly())
  })

  it('stores nothing past a log that it always alters, says why, and keeps what was verified', async () => {
    const target = clean.events[60]
    proxy.fault = async (request, forward) =>
      JSON.parse(JSON.stringify(await forward(request)).replace(target.data, `${target.data}${'00'.repeat(32)}`))
    await follow()
    await expect.poll(notReady).toBe("The provider's logs are not the hub's: event 60 does not match its digest")
    const { events } = await readTables(database)
    expect(events.length).toBeGreaterThan(55)
    expect(events).toEqual(clean.events.slice(0, Math.min(events.length, 60)))
    proxy.fault = undefined
    await expectCleanTables()
  })

  it.each([true, false])('with logs of a dead fork (in place of the chain’s: %s)', async (replace) => {
    const fork = await chain.client.snapshot()
    const fromBlock = await chain.client.getBlockNumber()
    await act(10)
    const orphans = (await chain.rpc.request('eth_getLogs', [{ address: chain.hub, fromBlock: '0x0' }])).filter(
      ({ blockNumber }) => BigInt(blockNumber) > fromBlock,
    )
    await chain.client.revert({ id: fork })
    await act(12)
    proxy.fault = firstTimes(3, mixForks(orphans, { replace }))
    await follow()
    await caughtUp(chain, database)
    expect(faultCount()).toBeGreaterThan(0)
    expect(await readTables(database)).toEqual(await syncCleanly())
  })

  it('with a dead fork’s copy of the very same event, which only its block hash gives away', async () => {
    await follow()
    await caughtUp(chain, database)
    await roles.stop()
    const { logs } = await chain.writeHub(chain.owner, 'setFeeRate', 100)
    await chain.client.mine({ blocks: 3 })
    proxy.fault = firstTimes(1, mixForks([{ ...logs[0], blockHash: `0x${'ab'.repeat(32)}` }], { replace: true }))
    await follow()
    await caughtUp(chain, database)
    expect(faultCount()).toBe(1)
    expect((await readTables(database)).events.at(-1).blockHash).toBe(logs[0].blockHash)
  })
})

describe('several endpoints', () => {
  it.each([
    ['is down', outages['a dropped connection']],
    ['always leaves logs out', tamperings['the last log dropped']],
  ])('carry on when the first %s', async (_, fault) => {
    proxy.fault = fault
    await follow({ rpcUrls: [proxy.url, other.url] })
    await expectCleanTables()
    expect(callsTo(other, 'eth_getLogs').length).toBeGreaterThan(0)
  })

  it('carry on when the first is stuck at one head', async () => {
    const stuckAt = await chain.rpc.request('eth_getBlockByNumber', ['latest', false])
    proxy.fault = ({ params }) => (params[0] === 'latest' ? { result: stuckAt } : undefined)
    await follow({ rpcUrls: [proxy.url, other.url], patienceMs: 100 })
    await expectCleanTables()
    await chain.seatBones()
    await caughtUp(chain, database)
    expect((await readTables(database)).events).toHaveLength(clean.events.length + 3)
  })

  it.each([
    [['--chain-id', '5'], 'serves chain 5, not 31337'],
    [[], "has no code at the hub's address"],
  ])('refuse by name one whose anvil has %j, and never show its key', async (args, reason) => {
    const stranger = await startAnvil({ port: 0, args })
    proxy.nodeUrl = stranger.rpcUrl
    await follow({ rpcUrls: [`${proxy.url}/v2/a-secret-key`, other.url] })
    await expectCleanTables().finally(stranger.stop)
    expect(warnings).toEqual([expect.stringContaining(`Refusing RPC endpoint 1 (${proxy.url}): it ${reason}`)])
    expect(callsTo(proxy, 'eth_getLogs')).toEqual([])
  })

  it('take back only what a reorg took, though the next one lags', async () => {
    const stale = await chain.rpc.request('eth_getBlockByNumber', ['0x14', false])
    other.fault = ({ params }) => (params[0] === 'latest' ? { result: stale } : undefined)
    const lines = []
    const log = pino({ level: 'info' }, { write: (line) => lines.push(JSON.parse(line).msg) })
    await follow({ rpcUrls: [proxy.url, other.url], patienceMs: 60_000, log })
    const fork = await chain.client.snapshot()
    await chain.writeHub(chain.owner, 'setFeeRate', 100)
    await caughtUp(chain, database)
    await chain.client.revert({ id: fork })
    await chain.client.mine({ blocks: 2 })
    await expectCleanTables()
    expect(lines.filter((line) => line.includes('reorganised'))).toEqual([expect.stringContaining('back 1 events')])
  })

  it('do not take a provider that turns into another chain for a reorg', async () => {
    await follow({ patienceMs: 0 })
    await expectCleanTables()
    const stranger = await startAnvil({ port: 0, args: ['--chain-id', '5'] })
    proxy.nodeUrl = stranger.rpcUrl
    await expect
      .poll(() => warnings.join())
      .toContain('serves chain 5')
      .finally(stranger.stop)
    expect(await readTables(database)).toEqual(clean)
  })

  it('share RPC_MAX_RPS', async () => {
    proxy.fault = rangeLimits['-32602 about the response’s size']
    await follow({ maxRps: 25, timeoutMs: undefined })
    await expectCleanTables()
    const times = proxy.requests.map(({ at }) => at)
    // The first may have been slow to arrive.
    expect(times.at(-1) - times[0]).toBeGreaterThan((times.length - 5) * 40)
  })
})

describe('a websocket', () => {
  it('alone brings heads and logs, with no poll due', async () => {
    await follow({ rpcUrls: [proxy.wsUrl], pollMs: 600_000, timeoutMs: undefined })
    await expectCleanTables()
    await chain.seatBones()
    await caughtUp(chain, database)
    expect((await readTables(database)).events).toHaveLength(clean.events.length + 3)
    expect(proxy.requests).toEqual([])
  })

  it.each(['dropSockets', 'silenceSockets'])('that meets %s is polled behind, and opened again', async (mishap) => {
    await follow({ rpcUrls: [other.url, proxy.wsUrl], timeoutMs: undefined })
    await expectCleanTables()
    expect(proxy.socketsOpened).toBe(1)
    proxy[mishap]()
    await expect
      .poll(async () => {
        await chain.client.mine({ blocks: 1 })
        await caughtUp(chain, database)
        return proxy.socketsOpened
      })
      .toBe(2)
  })
})

describe('SQD_GATEWAY, against a stand-in for its protocol', () => {
  let gateway
  beforeEach(async () => {
    gateway = await startGateway(chain, 100)
  })
  afterEach(() => gateway.stop())
  const firstByRpc = () => Math.min(...callsTo(proxy, 'eth_getLogs').map(({ params }) => Number(params[0].fromBlock)))

  it('backfills as far as it reaches, and leaves the rest to the RPC', async () => {
    await follow({ gatewayUrl: gateway.url })
    await expectCleanTables()
    expect(gateway.queries.map(({ fromBlock }) => fromBlock)).toEqual([1, 71])
    expect(firstByRpc()).toBe(101)
  })

  it.each([
    ['leaves a log out', { alterLogs: (logs) => logs.toSpliced(40, 1) }],
    ['is down', { status: 503 }],
  ])('gives way to the RPC when it %s', async (_, fault) => {
    Object.assign(gateway, fault)
    await follow({ gatewayUrl: gateway.url })
    await expectCleanTables()
    expect(firstByRpc()).toBeLessThan(71)
    expect(warnings).toEqual([expect.stringContaining('SQD_GATEWAY is not used')])
  })
})
