import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { readIndexed } from '../api/live/readNews.js'
import { readLogAfter, readTournamentLogs } from '../db/readLog.js'
import { readSyncStatus } from '../db/readSyncStatus.js'
import { builtInEngines, pvpHubAbi, tournamentsAbi } from '../engine/index.js'
import { audit } from '../replay/audit/audit.js'
import { inOneBlock, loggedBy, storedEvents } from './support/bothLogs.js'
import { startTestChain } from './support/chain.js'
import { createCli } from './support/cli.js'
import { createTestDatabase } from './support/database.js'
import { caughtUp, startRoles } from './support/roles.js'
import { startApi } from './support/startApi.js'
import { createTournaments } from './support/tournaments.js'

let chain, database, roles, cup, id

beforeAll(async () => {
  ;[chain, database] = await Promise.all([startTestChain(), createTestDatabase()])
  cup = createTournaments(chain)
  id = await cup.seeded({ players: chain.players.slice(0, 2) })
  roles = await startRoles(chain, database)
  await caughtUp(chain, database, { replay: false })
  await cup.playOut(id)
  await cup.windUp(id)
  const ofHub = (rate) => [chain.hub, pvpHubAbi, 'setFeeRate', rate]
  const ofTournaments = (isOpen) => [cup.address, tournamentsAbi, 'setCreationOpen', isOpen]
  await inOneBlock(chain, [
    ofTournaments(true),
    ofHub(1),
    ofHub(2),
    ofTournaments(false),
    ofHub(3),
    ofTournaments(true),
  ])
  await caughtUp(chain, database, { replay: false })
})
afterAll(() => roles.stop().finally(() => Promise.all([chain.stop(), database.stop()])))

it('stores both contracts’ events in the order of the receipts, in a first sync and live', async () => {
  const events = await storedEvents(database)
  expect(events).toEqual(await loggedBy(chain, chain.hub, cup.address))
  expect(events.slice(-6).map(({ contract }) => contract === chain.hub)).toEqual([
    false,
    true,
    true,
    false,
    true,
    false,
  ])
})

it('reports each contract’s own tail, and positions that count both', async () => {
  const [[eventCount, digest], [count, tournamentsDigest]] = [await chain.readHub('logTail'), await cup.read('logTail')]
  expect(await readSyncStatus(database.db)).toMatchObject({
    eventCount,
    digest,
    tournaments: cup.address,
    tournamentsCount: count,
    tournamentsDigest,
    logLength: eventCount + count,
    projectedCount: eventCount + count,
  })
})

it('has `status` count the hub’s own events, as its `logTail()` does', async () => {
  const cli = createCli({ DATABASE_URL: database.url })
  onTestFinished(cli.close)
  const count = String(await chain.readHub('eventCount'))
  await caughtUp(chain, database)
  const { stdout } = await cli.run(['status', '--json'])
  expect(JSON.parse(stdout)).toMatchObject({ logLength: count, eventCount: count, replayedCount: count })
})

it('gives readers each contract’s events apart, and a tournament’s own', async () => {
  const { entries, tournamentEntries, end } = await readLogAfter(database.db, 0n, 1000)
  expect(BigInt(entries.length)).toBe(await chain.readHub('eventCount'))
  expect(BigInt(tournamentEntries.length)).toBe(await cup.read('eventCount'))
  expect(await readTournamentLogs(database.db, [id], end)).toEqual(tournamentEntries.slice(0, -3))
})

it('passes the audit with a tournament’s event last', async () => {
  expect((await audit({ db: database.db, rpc: chain.rpc, hub: chain.hub })).findings).toEqual([])
})

it('shows a wallet its `join`, in which the hub logs nothing', async () => {
  await cup.join(await cup.create(), chain.players[0])
  await caughtUp(chain, database, { replay: false })
  const [hash] = (await chain.client.getBlock()).transactions
  const api = await startApi(database.db, builtInEngines)
  const data = await api.read(`{ transaction(hash: "${hash}") { hash } status { eventCount } }`).finally(api.stop)
  expect(data).toEqual({ transaction: { hash }, status: { eventCount: String(await chain.readHub('eventCount')) } })
  expect(await readIndexed(database.db, [hash])).toEqual(new Set([hash]))
})
