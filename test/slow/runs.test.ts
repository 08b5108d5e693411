import { sql } from 'kysely'
import { pino } from 'pino'
import { decodeFunctionData, zeroHash } from 'viem'
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest'
import { printMatch } from '../../cli/commands/replay/printMatch.js'
import { reportMatch } from '../../cli/commands/replay/reportMatch.js'
import { requestRebuild } from '../../db/followLog.js'
import { lobbiesIn } from '../../db/lobbySelection.js'
import { readLobbyLogs } from '../../db/readLog.js'
import { delveInstructions } from '../../engine/games/delve/instructions.js'
import {
  delve,
  encodePacket,
  engineBuild,
  tableCodec,
  transcriptInterfaceId,
  transcriptPreviewAbi,
  transcriptRoot,
} from '../../engine/index.js'
import { readDivergences } from '../../replay/report/readDivergences.js'
import { readPreviewed } from '../../replay/runs/recheckPreviews.js'
import { watches } from '../../workers/notify/watches.js'
import { startRpcProxy } from '../faults/startRpcProxy.js'
import { startTestChain } from '../support/chain.js'
import { createTestDatabase } from '../support/database.js'
import { caughtUp, startRoles } from '../support/roles.js'
import { startApi } from '../support/startApi.js'
import { harderStrikes, startDelve } from '../support/transcriptMatches.js'

const { explore, attack } = delveInstructions
const roam = [explore(1), explore(4), attack(1)]
const [roaming, idling] = [encodePacket(roam), encodePacket([attack(1)])]

let chain, database, db, proxy, indexer, replay, harder, snapshot, api
const logged = []
const log = pino({}, { write: (line) => logged.push(JSON.parse(line).msg) })

beforeAll(async () => {
  ;[chain, database, harder] = await Promise.all([
    startTestChain({ allGames: true }),
    createTestDatabase(),
    harderStrikes(),
  ])
  ;({ db } = database)
  proxy = await startRpcProxy(chain.rpcUrl)
  indexer = await startRoles(chain, database, { roles: ['indexer'] })
  api = await startApi(db, [delve])
  snapshot = await chain.client.snapshot()
})

// Each test's lobbies go by a reorg, which must leave nothing of them.
afterEach(async () => {
  await revertTo(snapshot)
  snapshot = await chain.client.snapshot()
  const left =
    await sql`select lobby_id from runs union select lobby_id from run_events union select lobby_id from replay_divergences`.execute(
      db,
    )
  expect(left.rows).toEqual([])
  await stopReplay()
  Object.assign(proxy, { fault: undefined, requests: [] })
  logged.length = 0
})

afterAll(async () => {
  api.stop()
  await indexer.stop()
  proxy.stop()
  await Promise.all([chain.stop(), database.stop()])
})

const synced = () => caughtUp(chain, database)
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 30 })

async function revertTo(id) {
  const head = await chain.client.getBlockNumber()
  await chain.client.revert({ id })
  await chain.client.mine({ blocks: Number(head - (await chain.client.getBlockNumber())) + 1 })
  await synced()
}

async function stopReplay() {
  await replay?.stop()
  replay = undefined
}

async function replayWith(engine, options) {
  await stopReplay()
  const settings = { engines: [engine], rpcUrls: [proxy.url], previewsPerMinute: 6000, log, ...options }
  replay = await startRoles(chain, database, { roles: ['replay'], ...settings })
  const cursor = db.selectFrom('cursors').select('version').where('name', '=', 'replay')
  await eventually(async () => expect((await cursor.executeTakeFirst()).version).toBe(`1 ${engineBuild(engine)}`))
  await synced()
}

async function previewed() {
  await synced()
  const due = sql`select seat from runs where preview_due is not null and preview_due is distinct from previewed`
  await eventually(async () => expect((await due.execute(db)).rows).toEqual([]))
}

const isPreview = ({ method, params }) => method === 'eth_call' && params[0].data.startsWith(transcriptInterfaceId)
const previews = () => proxy.requests.filter(isPreview)
const divergences = () => db.selectFrom('replayDivergences').selectAll().orderBy('seat').orderBy('position').execute()
const statusOf = async ({ id }) =>
  (await db.selectFrom('replays').selectAll().where('lobbyId', '=', id).executeTakeFirst()).status

async function expectRowsOf(match) {
  await synced()
  for (const seat of [0, 1]) {
    const { run, fold, told, result } = match.runOf(seat)
    const rowsIn = (table) => db.selectFrom(table).selectAll().where('lobbyId', '=', match.id).where('seat', '=', seat)
    const [score, ending] = [BigInt(run.xp), run.end]
    expect(await rowsIn('runs').execute()).toMatchObject([
      { player: match.players[seat], run, fold, result, score, ending },
    ])
    expect(await rowsIn('runEvents').orderBy('position').orderBy('index').execute()).toMatchObject(told)
  }
}

/** Plays until the changed engine has seat 0 wrong. Its first strike, by the true engine, is where that began. */
async function playUntilStruck(beforeRandomness) {
  const match = await startDelve(chain)
  await match.round(idling)
  while (match.runOf(0).result === match.runOf(0, harder).result) {
    const request = await match.commit(roaming)
    await beforeRandomness?.(match)
    await match.deliver(request)
  }
  const { packet, instruction } = match.runOf(0).told.find(({ kind }) => kind === 'STRIKE')
  return { match, place: { seat: 0, packet, instruction, ...roam[instruction] } }
}

describe('the live replay', () => {
  it('follows a match through a restart, a reorg, a rebuild and garbage, and agrees with the contract', async () => {
    await replayWith(delve)
    const match = await startDelve(chain)
    await match.round(roaming)
    await expectRowsOf(match)
    await replayWith(delve)
    const request = await match.commit(roaming)
    const [fork, known] = [await chain.client.snapshot(), match.events.length]
    await match.deliver(request)
    await match.round(roaming)
    await expectRowsOf(match)

    await revertTo(fork)
    match.events.length = known
    await expectRowsOf(match)
    await match.deliver(request)
    await match.round(`0x${'ff'.repeat(32)}`)
    await match.round(roaming)
    await expectRowsOf(match)
    await sql`delete from run_events`.execute(db)
    await requestRebuild(db, 'replay')
    await expectRowsOf(match)
    await previewed()
    await match.settle()
    await synced()
    expect(await db.selectFrom('runs').select(['ending', 'packets', 'previewProblem']).execute()).toEqual(
      Array(2).fill({ ending: 'MALFORMED', packets: 3, previewProblem: null }),
    )
    expect([await statusOf(match), await divergences()]).toEqual(['VERIFIED', []])
  })

  it('runs one packet for each new one, in the last round as in the first', async () => {
    const [begin, openGroup] = [vi.fn(delve.transcript.begin), vi.fn(delve.transcript.openGroup)]
    await replayWith({ ...delve, transcript: { ...delve.transcript, begin, openGroup } }, { previewsPerMinute: 0 })
    const match = await startDelve(chain, { rounds: 5 })
    for (let round = 1; round <= 5; round++) {
      await match.round(idling)
      await synced()
      expect([begin.mock.calls.length, openGroup.mock.calls.length]).toEqual([2, 2 * round])
    }
    expect(previews()).toEqual([])
  })

  it('records an engine that throws, and goes on', async () => {
    const openGroup = () => {
      throw new Error('No torch')
    }
    await replayWith({
      ...delve,
      transcript: { ...delve.transcript, openGroup },
      descriptor: { ...delve.descriptor, build: 'dark' },
    })
    const match = await startDelve(chain)
    for (const _ of [0, 1]) await match.round(roaming)
    await synced()
    expect(await divergences()).toMatchObject([
      { kind: 'ENGINE_ERROR', seat: 0, packet: 0, engineValue: { error: 'No torch' } },
    ])
    const runs = await db.selectFrom('runs').select(['packets', 'fold']).orderBy('seat').execute()
    expect(runs).toEqual([0, 1].map((seat) => ({ packets: 0, fold: match.runOf(seat).fold })))
  })

  it('names the seat and packet at which the chain’s fold strays, once', async () => {
    await replayWith(delve)
    const match = await startDelve(chain)
    await match.round(idling)
    await match.round(idling)
    await synced()
    const entries = await readLobbyLogs(db, lobbiesIn([match.id]), 10_000n)
    const { event } = entries.findLast(({ event }) => event.actor === match.players[1])
    const state = tableCodec.decode(event.gameState)
    event.gameState = tableCodec.encode({ ...state, folds: state.folds.with(1, zeroHash) })
    const found = reportMatch({ chainId: chain.chainId, hub: chain.hub, gaps: [], entries }, delve).divergences
    expect(found.filter(({ seat }) => seat !== undefined)).toMatchObject([
      {
        kind: 'FOLD',
        seq: event.seq,
        seat: 1,
        packet: 1,
        diff: [{ path: 'folds.1', engine: state.folds[1], chain: zeroHash }],
      },
    ])
  })

  it('lets a client play and settle from the API alone', async () => {
    await replayWith(delve)
    const match = await startDelve(chain, { rounds: 1 })
    const lobby = async (fields) => (await api.read(`{ lobby(id: ${match.id}) { ${fields} } }`)).lobby
    async function playAll() {
      await synced()
      let receipt
      for (const seat of (await lobby('seatsToAct')).seatsToAct)
        receipt = await match.send(seat, (await lobby(`legalMoves(seat: ${seat}) { data }`)).legalMoves[0].data)
      return receipt
    }
    await match.deliver(await playAll())
    await synced()
    const { run, fold, told } = match.runOf(1)
    const { kind } = told[0]
    const shown = await lobby(`game { hasTranscripts } view runs { seat status fold words current score packetsRun }
      runEvents(seat: 1, kind: " ${kind.toLowerCase()}") { nodes { seat packet instruction kind fields } }`)
    expect(shown.game.hasTranscripts).toBe(true)
    expect(shown.view.seats[1].run).not.toBeNull()
    expect(shown.runs[1]).toEqual({
      seat: 1,
      status: 'FINISHED',
      fold,
      words: match.wordsOf(1),
      current: run,
      score: run.xp,
      packetsRun: 1,
    })
    expect(shown.runEvents.nodes).toEqual(told.filter((event) => event.kind === kind))
    await playAll()
    await synced()
    expect(await lobby('phase runs { settledResult }')).toEqual({
      phase: 'RESOLVED',
      runs: [0, 1].map((seat) => ({ settledResult: match.runOf(seat).result })),
    })
  })
})

describe('one point of damage', () => {
  it('is found at its instruction before settlement, stands until a build agrees, and comes back with the bug', async () => {
    await replayWith(harder)
    const { match, place } = await playUntilStruck()
    await previewed()
    const [found] = await divergences()
    const commits = match.events.filter(({ actor, step }) => actor === match.players[0] && step > 1)
    expect(found).toMatchObject({ ...place, kind: 'PREVIEW', seq: commits[place.packet].seq })
    const health = found.diff.find(({ path }) => path === 'results.0.health')
    expect(health.chain - health.engine).toBe(1)
    expect(
      logged.filter((line) => line.includes(`seat 0, packet ${place.packet}, instruction ${place.instruction} (`)),
    ).toHaveLength(1)
    const { nodes } = (
      await api.read(
        '{ replayDivergences(where: { kind: PREVIEW }) { nodes { seat packet instruction opcode operand } } }',
      )
    ).replayDivergences
    expect(nodes).toContainEqual(place)
    const notices = await watches.find(({ kind }) => kind === 'DIVERGENCE').found.execute(db)
    expect(notices.rows.map(({ details }) => details)).toContainEqual(expect.objectContaining(place))
    const listed = []
    for await (const row of readDivergences(db, { kind: ['preview'] }, 10)) listed.push(row)
    expect(listed).toContainEqual(expect.objectContaining(place))

    await match.round(idling)
    await synced()
    expect(await statusOf(match)).toBe('DIVERGED')
    await replayWith(harder, { rpcUrls: [] })
    await requestRebuild(db, 'replay')
    await synced()
    expect([await statusOf(match), (await divergences())[0]]).toEqual(['DIVERGED', found])

    const entries = await readLobbyLogs(db, lobbiesIn([match.id]), 10_000n)
    const recorded = await readPreviewed(db, lobbiesIn([match.id]))
    const report = (engine) =>
      reportMatch({ chainId: chain.chainId, hub: chain.hub, gaps: [], entries }, engine, recorded)
    expect([harder, undefined, delve].map((engine) => report(engine).status)).toEqual([
      'DIVERGED',
      'DIVERGED',
      'VERIFIED',
    ])
    expect(report(delve).wouldCure).toContainEqual(found)
    const printed = vi.spyOn(console, 'log').mockImplementation(() => {})
    printMatch(report(harder), undefined)
    const [[text]] = printed.mock.calls
    printed.mockRestore()
    expect(text).toMatch(
      /commits for seat 0: 1:1 1:4 2:4\n.*\n +! +PREVIEW .*\n +! +at seat 0, packet \d+, instruction/,
    )

    await replayWith(delve, { rpcUrls: [] })
    expect([await statusOf(match), (await divergences())[0].resolvedBy]).toEqual(['VERIFIED', engineBuild(delve)])
    await expectRowsOf(match)
    await replayWith(harder, { rpcUrls: [] })
    expect([await statusOf(match), (await divergences())[0]]).toEqual(['DIVERGED', found])
  })

  it('is forgotten when a reorg takes its randomness and leaves its commit', async () => {
    await replayWith(harder)
    const forks = [undefined]
    const { match, place } = await playUntilStruck(async () => forks.push(await chain.client.snapshot()))
    await previewed()
    expect((await divergences())[0]).toMatchObject(place)
    await revertTo(forks[place.packet])
    const left = await divergences()
    expect(left.filter(({ packet }) => packet >= place.packet)).toEqual([])
    expect(await statusOf(match)).toBe(left.length > 0 ? 'DIVERGED' : 'VERIFIED')
  })

  it('is found at settlement with no chain, and narrowed once there is one', async () => {
    await replayWith(harder, { rpcUrls: [] })
    const { match, place } = await playUntilStruck()
    await match.settle()
    await synced()
    expect((await divergences())[0]).toMatchObject({ kind: 'SETTLEMENT', seat: 0, packet: null })
    await replayWith(harder)
    await previewed()
    const [narrowed] = await divergences()
    expect(narrowed).toMatchObject({ kind: 'SETTLEMENT', ...place })
    await replayWith(harder, { rpcUrls: [] })
    await requestRebuild(db, 'replay')
    await synced()
    expect((await divergences())[0]).toEqual(narrowed)
    await replayWith(delve)
    expect(await statusOf(match)).toBe('VERIFIED')
  })
})

describe('previews', () => {
  it('keep to their rate, go round the lobbies, and ask once for each state', async () => {
    const matches = [await startDelve(chain), await startDelve(chain)]
    await caughtUp(chain, database, { replay: false })
    await replayWith(delve, { previewsPerMinute: 600 })
    await previewed()
    await matches[0].play({ kind: 'COMMIT', seat: 0, packet: idling })
    await matches[1].round(idling)
    await previewed()
    const rootOf = (match, seat) =>
      transcriptRoot({ chainId: chain.chainId, hub: chain.hub, lobbyId: matches[match].id, seat })
    const asked = previews().map(
      ({ params }) => decodeFunctionData({ abi: transcriptPreviewAbi, data: params[0].data }).args[1],
    )
    expect(asked).toEqual([rootOf(0, 0), rootOf(1, 0), rootOf(0, 1), rootOf(1, 1), rootOf(1, 0), rootOf(1, 1)])
    const gaps = previews()
      .slice(1)
      .map(({ at }, index) => at - previews()[index].at)
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(99)
  })

  it.each([
    ['answers with nothing', () => ({ result: '0x' })],
    [
      'answers about another transcript',
      async (request, forward) => ({ result: `0x${'11'.repeat(32)}${(await forward(request)).result.slice(66, -1)}f` }),
    ],
  ])('take a provider that %s for no divergence, and try again', async (_, fault) => {
    proxy.fault = (request, forward) => (isPreview(request) ? fault(request, forward) : undefined)
    await replayWith(delve)
    const match = await startDelve(chain)
    const problems = async () => (await db.selectFrom('runs').selectAll().execute()).map((row) => row.previewProblem)
    await eventually(async () => expect(await problems()).toEqual([expect.any(String), expect.any(String)]))
    proxy.fault = undefined
    await previewed()
    expect([await problems(), await divergences(), await statusOf(match)]).toEqual([[null, null], [], 'VERIFIED'])
  })

  it('do not hold up the replay while the provider hangs', async () => {
    proxy.fault = (request) => (isPreview(request) ? 'hang' : undefined)
    await replayWith(delve, { timeoutMs: 600_000 })
    const match = await startDelve(chain)
    await eventually(() => expect(previews()).toHaveLength(1))
    await match.round(roaming)
    await expectRowsOf(match)
    expect(previews()).toHaveLength(1)
  })
})
