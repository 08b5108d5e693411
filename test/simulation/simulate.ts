import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { audit } from '../../replay/audit/audit.js'
import { lags, mixForks, outages, rangeLimits, tamperings } from '../faults/providerFaults.js'
import { startRpcProxy } from '../faults/startRpcProxy.js'
import { startTcpProxy } from '../faults/startTcpProxy.js'
import { createCli } from '../support/cli.js'
import { caughtUp } from '../support/roles.js'
import { seededRandom } from '../support/seededRandom.js'
import { emptyTables, readTables } from '../support/tables.js'
import { createTraffic } from '../support/traffic.js'
import { createTournamentTraffic } from './createTournamentTraffic.js'

const ROUNDS = 24
const passingFaults = [outages, lags, tamperings].flatMap(Object.values)
// The others take seconds to get past, which their own tests spend.
const quickLimits = Object.values(rangeLimits).slice(0, 5)

/** A provider with a limit of its own, which also fails at random. `orphans` fills with the logs of dead forks. */
async function startFaultyProvider(chain, orphans, random) {
  const proxy = await startRpcProxy(chain.rpcUrl)
  const [limit, rate] = [random.pick(quickLimits), 0.05 + random.fraction() * 0.2]
  proxy.fault = async (request, forward) => {
    const refusal = await limit(request, forward)
    if (refusal) return refusal
    if (request.method === 'eth_getLogs' && random.chance(rate * 2)) {
      const ofLogs = [
        ...Object.values(tamperings),
        ...[true, false, true, false].map((replace) => mixForks(orphans, { replace })),
      ]
      return random.pick(ofLogs)(request, forward)
    }
    return random.chance(rate) ? random.pick(passingFaults)(request, forward) : undefined
  }
  return proxy
}

/**
 * One run. Real matches and tournaments are played while a real `potkeeper run` follows them through faulty providers, reorgs, cut
 * database connections and `kill -9`. Its tables must then equal a clean sync's, and the hub's own views.
 *
 * The seed fixes the matches, the reorgs and the order of mishaps. Where in the indexer's work each one lands is up to
 * the machine, so a failure may take a few runs to repeat.
 */
export async function simulate({ chain, mocks, database, reference, main, patienceMs }, seed) {
  const random = seededRandom(seed)
  const act = createTraffic(chain, mocks, seededRandom(`${seed}/matches`))
  const stepTournament = createTournamentTraffic(chain, mocks, seededRandom(`${seed}/tournaments`))
  const origin = await chain.client.snapshot()
  const orphans = []
  const providers = await Promise.all(
    [1, 2].map((one) => startFaultyProvider(chain, orphans, seededRandom(`${seed}/provider ${one}`))),
  )
  const databaseProxy = await startTcpProxy(database.url)
  const counts = { reorgs: 0, kills: 0, drops: 0, faults: 0, events: 0 }
  await emptyTables(database)

  const cli = createCli(
    {
      RPC_URL: [providers[0].url, random.pick([providers[1].url, providers[1].wsUrl])].join(),
      HUB_ADDRESS: chain.hub,
      DATABASE_URL: databaseProxy.url,
      POLL_INTERVAL_MS: '20',
      RPC_TIMEOUT_MS: '300',
      LEASE_SECONDS: '1',
      FINALITY_BLOCKS: '2',
    },
    main,
  )
  let process
  async function start() {
    process = cli.start(['run', '--roles', 'indexer,replay'])
    await process.url()
  }

  const forks = []
  async function reorg() {
    const fork = forks.splice(random.below(forks.length))[0]
    if (!fork) return
    const fromBlock = `0x${(fork.number + 1n).toString(16)}`
    const depth = Number((await chain.client.getBlockNumber()) - fork.number)
    if (depth === 0) return
    orphans.push(...(await chain.rpc.request('eth_getLogs', [{ address: [chain.hub, chain.tournaments], fromBlock }])))
    await chain.client.revert({ id: fork.id })
    // To the same height, or else to a shorter chain that the next matches lengthen.
    if (random.chance(0.5)) await chain.client.mine({ blocks: depth, interval: 0 })
    counts.reorgs++
  }

  const mishaps = [
    [0.25, reorg],
    [0.15, () => ++counts.drops && databaseProxy.dropAll()],
    [0.1, () => providers[1][random.pick(['dropSockets', 'silenceSockets'])]()],
    [0.1, () => chain.client.mine({ blocks: 1 + random.below(6), interval: 0 })],
  ]
  const killedAt = 4 + random.below(ROUNDS - 8)

  try {
    await start()
    await caughtUp(chain, database, { timeout: patienceMs })
    for (let round = 0; round < ROUNDS; round++) {
      if (random.chance(0.4))
        forks.push({ id: await chain.client.snapshot(), number: await chain.client.getBlockNumber() })
      await act(1 + random.below(6))
      if (round % 3 === 0) await stepTournament()
      await sleep(random.below(60))
      for (const [probability, mishap] of mishaps) if (random.chance(probability)) await mishap()
      if (round !== killedAt) continue
      await act(2)
      await sleep(random.below(40))
      await process.stop('SIGKILL')
      counts.kills++
      if (random.chance(0.5)) await reorg()
      await act(random.below(10))
      await start()
      // Its predecessor's leases must run out before it has work in which the next mishap can land.
      await caughtUp(chain, database, { timeout: patienceMs })
    }
    // A chain that only got shorter is waited on for five seconds, which one seed in ten spends.
    if (random.chance(0.9)) await chain.client.mine({ blocks: 100, interval: 0 })

    await caughtUp(chain, database, { timeout: patienceMs })
    const { findings } = await audit({ db: database.db, rpc: chain.rpc, hub: chain.hub })
    const { code, stderr } = await process.stop()
    expect(code, stderr).toBe(0)
    const tables = await readTables(database)
    expect(tables).toEqual(await reference.tablesOf(chain))
    expect(findings).toEqual([])
    counts.faults = providers.flatMap(({ requests }) => requests).filter(({ faulted }) => faulted).length
    counts.events = tables.events.length
    return counts
  } catch (error) {
    error.message += `\nRepeat it with: npm run simulate -- --seeds ${seed}\nIts last lines:\n${process.output.stderr.slice(-1500)}`
    throw error
  } finally {
    await cli.close()
    for (const proxy of [...providers, databaseProxy]) proxy.stop()
    await chain.client.revert({ id: origin })
  }
}
