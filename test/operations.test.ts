import { setTimeout as sleep } from 'node:timers/promises'
import { CompiledQuery, sql } from 'kysely'
import { encodeFunctionData, maxUint256 } from 'viem'
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest'
import { getBlock } from '../chain/blocks.js'
import { followLog, requestRebuild } from '../db/followLog.js'
import { LeaseLost, tryLease } from '../db/leases.js'
import { builtInEngines, devTokenAbi, pvpHubAbi } from '../engine/index.js'
import { cutLog } from '../indexer/ingest/cutLog.js'
import { storeStretch } from '../indexer/ingest/storeStretch.js'
import { createObserver } from '../indexer/observe/createObserver.js'
import { createProjection, PROJECTION_VERSION } from '../indexer/project/createProjection.js'
import { rebuildProjection } from '../indexer/project/rebuildProjection.js'
import { audit } from '../replay/audit/audit.js'
import { startRpcProxy } from './faults/startRpcProxy.js'
import { log, startTestChain } from './support/chain.js'
import { createCli, graphql } from './support/cli.js'
import { createTestDatabase } from './support/database.js'
import { caughtUp, startRoles } from './support/roles.js'
import { seededRandom } from './support/seededRandom.js'
import { createReference, readTables } from './support/tables.js'
import { addMocks, createTraffic, playKnockOut, scriptedStep } from './support/traffic.js'

// One installation goes through every test in turn. Lobbies 1 to 6 are settled, and a rebuild takes three transactions.
const SETTLED = 6n
const EMPTY_LOBBIES = 200
const PHANTOMS = [900n, 901n]
let chain, database, reference, proxy, cli, mocks, act, db
let running = []

beforeAll(async () => {
  ;[chain, database, reference] = await Promise.all([startTestChain(), createTestDatabase(), createReference()])
  db = database.db
  mocks = await addMocks(chain)
  proxy = await startRpcProxy(chain.rpcUrl)
  act = createTraffic(chain, mocks, seededRandom('operations'))
  for (let count = 0n; count < SETTLED; count++) {
    const id = await chain.open(chain.owner, { game: mocks.scripted })
    await enter(id)
    await chain.writeHub(chain.owner, 'startLobby', id, scriptedStep('RESOLVED'))
  }
  await playKnockOut(chain, mocks, await chain.seatBones({ game: chain.games.bonesDrifted }))
  await openEmptyLobbies()
  await act(20)
  cli = createCli({
    DATABASE_URL: database.url,
    RPC_URL: proxy.url,
    HUB_ADDRESS: chain.hub,
    POLL_INTERVAL_MS: '50',
    LEASE_SECONDS: '1',
  })
  await sync()
})
afterEach(async () => {
  await Promise.all(running.map((one) => one.stop()))
  running = []
})
afterAll(async () => {
  await cli.close()
  proxy.stop()
  await Promise.all([chain.stop(), database.stop(), reference.stop()])
})

const enter = (id) => chain.writeHub(chain.players[0], 'enterLobby', id, 1_000_000n, '0x')
const execute = (statements) => sql.raw(statements).execute(db)
const cursor = (name) => db.selectFrom('cursors').selectAll().where('name', '=', name).executeTakeFirstOrThrow()
const holders = async () => (await db.selectFrom('leases').select('holder').execute()).map(({ holder }) => holder)
const auditJson = async () => {
  const { code, stdout } = await cli.run(['audit', '--json'])
  return { code, ...JSON.parse(stdout) }
}

async function openEmptyLobbies() {
  const args = [mocks.scripted, chain.token, '0x', '0x', []]
  const data = encodeFunctionData({ abi: pvpHubAbi, functionName: 'openLobby', args })
  await chain.client.setAutomine(false)
  for (let count = 1; count <= EMPTY_LOBBIES; count++) {
    await chain.rpc.request('eth_sendTransaction', [{ from: chain.owner, to: chain.hub, data, gas: '0x80000' }])
    if (count % 50 === 0) await chain.client.mine({ blocks: 1 })
  }
  await chain.client.setAutomine(true)
}

async function sync(options) {
  const roles = await startRoles(chain, database, options)
  await caughtUp(chain, database).finally(roles.stop)
}

function startService(env) {
  running.push(cli.start(['run'], env))
  return running.at(-1)
}

/** Does `work` again and again until `promise` settles, and returns its value. */
async function meanwhile(promise, work) {
  let isOver = false
  const watched = promise.finally(() => {
    isOver = true
  })
  while (!isOver) await work()
  return watched
}

/** Rows in each of a rebuild's transactions. Lobby 150 and the second phantom claim an event that is yet to come. */
const corrupt = ({ deleted = 6n } = {}) =>
  execute(`
    update lobbies set pot = pot + 1 where id = 1;
    update lobbies set mode = 'IMMEDIATE' where id = 1;
    update contributions set amount = 7 where lobby_id = 2;
    update participants set total_stake = 7 where lobby_id = 3;
    update settlements set distributable = 7 where lobby_id = 4;
    update settlements set developer_fee = developer_fee + 1 where lobby_id = 5;
    update lobbies set step = 7, position = 1000000 where id = 150;
    update lobbies set step = 7 where id = 205;
    delete from lobbies where id = ${deleted};
    insert into lobbies select (jsonb_populate_record(lobbies, phantom::jsonb)).* from lobbies,
      (values ('{"id": ${PHANTOMS[0]}}'), ('{"id": ${PHANTOMS[1]}, "position": 1000000}')) as phantoms (phantom)
    where id = 100`)

describe('potkeeper audit', () => {
  it('passes a sound installation whose indexer has stopped, at the block where it stopped', async () => {
    const [block, lobbies] = [await chain.client.getBlock(), await chain.readHub('lobbyCount')]
    await act(10)
    const { code, stdout } = await cli.run(['audit'])
    expect(stdout).toContain(`Compared ${lobbies} lobbies with the hub at block ${block.number} (${block.hash})`)
    expect(stdout).toContain('No difference.')
    expect(code).toBe(0)
  })

  it('passes while matches go on, and `status` gives the hub’s own tail', async () => {
    running.push(await startRoles(chain, database))
    const reports = Promise.all([auditJson(), cli.run(['status', '--json'])])
    const [report, { stdout }] = await meanwhile(reports, () => act().then(() => sleep(50)))
    expect(report).toMatchObject({ code: 0, ok: true, findings: [] })
    await chain.open(chain.owner, { game: mocks.scripted })
    await caughtUp(chain, database)
    expect((await cursor('projection')).position).toBeGreaterThan(BigInt(JSON.parse(stdout).logLength))

    const { digest, logLength, ingestedBlock } = JSON.parse(stdout)
    const call = { address: chain.hub, abi: pvpHubAbi, functionName: 'logTail', blockNumber: BigInt(ingestedBlock) }
    expect([BigInt(logLength), digest]).toEqual(await chain.client.readContract(call))
  })

  it('names each corrupted row, and `rebuild` mends them all with no RPC', async () => {
    await execute(`insert into duties values ('kept', 6, 'refund', 'DONE', 0, null, null, null, 21000, now(), now())`)
    const duties = () => db.selectFrom('duties').selectAll().execute()
    const sound = [await readTables(database), await duties()]
    await corrupt()

    const { code, stdout, stderr } = await cli.run(['audit'])
    for (const finding of [
      'lobby 1: pot is "1000001" in the read models, and "1000000" on chain',
      'lobby 1: mode is "IMMEDIATE"',
      'lobby 2: contributions.0.amount is "7"',
      'lobby 3: participants.0.totalStake is "7"',
      'lobby 4: settlement.distributable is "7"',
      `fees of ${chain.players[3]} in ${chain.token}: accrued`,
      'lobby 6: exists is false in the read models, and true on chain',
      'lobby 150: step is 7',
      'lobby 205: step is 7',
      ...PHANTOMS.map((id) => `lobby ${id}: exists is true in the read models, and false on chain`),
    ]) {
      expect(stdout).toContain(finding)
    }
    expect(stderr).toContain('`potkeeper rebuild` mends')
    expect(code).toBe(1)

    proxy.requests.length = 0
    const rebuilt = await cli.run(['rebuild', '--json'])
    expect(rebuilt).toMatchObject({ code: 0, stdout: `{"lobbies":${sound[0].lobbies.length}}\n` })
    expect(proxy.requests).toEqual([])
    expect([await readTables(database), await duties()]).toEqual(sound)
    expect(await holders()).toEqual([])
  })

  it('names a corrupted fee share, though the fee and all else agree', async () => {
    const shift = (by) => execute(`update settlements set developer_fee = developer_fee + ${by} where lobby_id = 5`)
    await shift(1)
    const { findings } = await audit({ db, rpc: chain.rpc, hub: chain.hub }).finally(() => shift(-1))
    expect(findings).toMatchObject([{ subject: `fees of ${chain.players[3]} in ${chain.token}`, field: 'accrued' }])
  })

  it('finds a drained hub and not a donation, and so do the metrics', async () => {
    const transfer = (token, from, to, amount) => chain.write(from, token, devTokenAbi, 'transfer', [to, amount])
    await chain.client.setBalance({ address: chain.hub, value: maxUint256 / 2n })
    await transfer(chain.token, chain.hub, chain.owner, 5n)
    await transfer(mocks.blacklistToken, chain.players[0], chain.hub, 9n)
    await sync()

    const [url, { code, stdout, stderr }] = await Promise.all([startService().url(), cli.run(['audit', '--json'])])
    const report = JSON.parse(stdout)
    expect(report).toMatchObject({ ok: false, findingCount: 1, findings: [{ subject: `token ${chain.token}` }] })
    expect(report.balances).toContainEqual(expect.objectContaining({ token: mocks.blacklistToken, surplus: '9' }))
    expect(stderr).toContain('the hub holds less than it owes')
    expect(code).toBe(1)

    const metrics = async () => (await (await fetch(`${url}/metrics`)).text()).split('\n')
    await expect
      .poll(metrics)
      .toEqual(
        expect.arrayContaining([
          `potkeeper_hub_solvent{token="${chain.token}"} 0`,
          `potkeeper_hub_balance_surplus{token="${chain.token}"} -5`,
          `potkeeper_hub_solvent{token="${mocks.blacklistToken}"} 1`,
          `potkeeper_hub_balance_surplus{token="${mocks.blacklistToken}"} 9`,
        ]),
      )
    await transfer(chain.token, chain.owner, chain.hub, 5n)
  })
})

describe('potkeeper rebuild', () => {
  it('works beside a running indexer, with no logs from the RPC and every lobby in the API throughout', async () => {
    const url = `${await startService({ LEASE_SECONDS: '10' }).url()}/graphql`
    await caughtUp(chain, database)
    const sound = await readTables(database)
    await corrupt({ deleted: 0n })
    proxy.requests.length = 0

    const query = '{ lobbies(first: 500) { nodes { id } } }'
    const { code } = await meanwhile(cli.run(['rebuild']), async () => {
      const ids = (await graphql(url, query)).lobbies.nodes.map(({ id }) => BigInt(id))
      expect(ids.filter((id) => !PHANTOMS.includes(id))).toEqual(sound.lobbies.map(({ id }) => id))
    })
    expect(code).toBe(0)
    expect(proxy.requests.filter(({ method }) => method === 'eth_getLogs')).toEqual([])
    expect(await readTables(database)).toEqual(sound)
  })

  it('is finished by the next indexer if it dies half way', async () => {
    const sound = await readTables(database)
    await corrupt()
    // What a kill leaves: one transaction committed, and a lease that nobody gives up.
    const lease = await tryLease({ db, role: 'indexer', seconds: 0.2, log })
    await requestRebuild(db, 'projection')
    await followLog({ db, lease, reader: createProjection(db) })()
    expect((await cursor('projection')).refoldFrom).toBeGreaterThan(1n)
    expect((await readTables(database)).lobbies).not.toEqual(sound.lobbies)

    await sync()
    expect(await readTables(database)).toEqual(sound)
  })

  it('mends a missing lobby whose next event the projection is stuck on', async () => {
    // The traffic plays only in the newest lobbies, so this one is still open and empty.
    await execute('delete from lobbies where id = 190')
    await enter(190n)
    const roles = await startRoles(chain, database)
    const count = await chain.readHub('eventCount')
    await expect.poll(async () => (await cursor('replay')).position).toBe(count)
    await roles.stop()
    expect((await cursor('projection')).position).toBeLessThan(count)

    await rebuildProjection({ db, leaseSeconds: 10, log }, new AbortController().signal)
    await sync()
    expect((await readTables(database)).lobbies[189]).toMatchObject({ id: 190n, pot: 1_000_000n })
  })

  it('happens by itself after a release that changes the projection', async () => {
    const sound = await readTables(database)
    await corrupt()
    await execute(`update cursors set version = 'older' where name = 'projection'`)
    running.push(await startRoles(chain, database))
    await expect.poll(() => cursor('projection')).toMatchObject({ version: PROJECTION_VERSION, refoldFrom: null })
    expect(await readTables(database)).toEqual(sound)
  })

  it('is not needed for another build of an engine, which replays history by itself', async () => {
    const before = await readTables(database)
    const engines = builtInEngines.map((engine) => ({ ...engine, descriptor: { ...engine.descriptor, build: 'next' } }))
    running.push(await startRoles(chain, database, { engines }))
    await expect
      .poll(() => cursor('replay'))
      .toMatchObject({ version: expect.stringMatching(/next/), refoldFrom: null })

    const renamed = (rows) => rows.map((row) => ({ ...row, engineBuild: row.engineBuild && 'bones@1+next' }))
    const { replays, replay_divergences } = await readTables(database)
    expect(replays).toEqual(renamed(before.replays))
    expect(replay_divergences).toEqual(renamed(before.replay_divergences))
    expect(replay_divergences).not.toEqual([])
  })
})

describe('a standby', () => {
  const takesOver = (service) =>
    Promise.all(['indexer', 'replay'].map((role) => service.waitFor(new RegExp(`Taking over the ${role} role`))))
  const standsBy = (service) =>
    Promise.all(['indexer', 'replay'].map((role) => service.waitFor(new RegExp(`Standing by: .* ${role} role`))))

  /** Pauses a process outside any transaction: inside one, it would keep the embedded database from everyone. */
  async function pause({ pid }) {
    const probe = async () => {
      for (let turn = 0; turn < 3; turn++) await execute('select from leases for update')
      return true
    }
    for (;;) {
      process.kill(pid, 'SIGSTOP')
      const probed = probe()
      if (await Promise.race([probed, sleep(500, false)])) return
      process.kill(pid, 'SIGCONT')
      await probed
    }
  }

  it('replaces a paused leader, which wakes to write nothing, and leads again when the other is killed', async () => {
    const first = startService({ LEASE_SECONDS: '5' })
    const metricsUrl = `${await first.url()}/metrics`
    const showsBalances = async () => (await (await fetch(metricsUrl)).text()).includes('potkeeper_hub_solvent{')
    await expect.poll(showsBalances).toBe(true)
    await expect.poll(holders).toHaveLength(2)
    const second = startService({ LEASE_SECONDS: '5' })
    await standsBy(second)

    await act(5)
    await pause(first)
    // A paused process would not hear SIGTERM.
    running.push({ stop: () => first.stop('SIGCONT') })
    await act(10)
    await takesOver(second)
    await caughtUp(chain, database)
    const state = async () => [await readTables(database), await cursor('projection'), await cursor('replay')]
    const before = await state()
    process.kill(first.pid, 'SIGCONT')
    await standsBy(first)
    expect(await state()).toEqual(before)
    expect(await showsBalances()).toBe(false)

    await act(5)
    await second.stop('SIGKILL')
    await act(10)
    await takesOver(first)
    await caughtUp(chain, database)
    expect(await readTables(database)).toEqual(await reference.tablesOf(chain))
  })

  it('fences every writer that holds the old lease', async () => {
    const role = { db, role: 'indexer', log }
    const lease = await tryLease({ ...role, seconds: 0 })
    await expect.poll(() => tryLease({ ...role, seconds: 60 })).toBeDefined()
    const head = await getBlock(chain.rpc, 'latest')
    const stretch = { logs: [], through: head, tail: { count: 0n, digest: '0x' } }
    const commit = storeStretch(stretch, { hub: chain.hub, head, lease })
    const observe = createObserver({ db, lease, rpc: chain.rpc, hub: chain.hub })
    const writers = [
      ['select', () => cutLog(db, lease, undefined)],
      [
        'select',
        () =>
          commit.write(async ({ sql, parameters }) => (await db.executeQuery(CompiledQuery.raw(sql, parameters))).rows),
      ],
      ['update observations set pending = true where lobby_id = 100', observe],
      ['update observations set pending = false; delete from tokens', observe],
      ['update cursors set refold_from = 1', followLog({ db, lease, reader: createProjection(db) })],
    ]
    const state = async () => [
      await readTables(database),
      await cursor('projection'),
      await db.selectFrom('chain').selectAll().execute(),
    ]
    for (const [giveWork, write] of writers) {
      await execute(giveWork)
      const before = await state()
      await expect(write()).rejects.toThrow(LeaseLost)
      expect(await state()).toEqual(before)
    }
  })
})
