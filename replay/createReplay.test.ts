import { sql } from 'kysely'
import { decodeAbiParameters, encodeAbiParameters } from 'viem'
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest'
import { followLog, requestRebuild } from '../db/followLog.js'
import { tryLease } from '../db/leases.js'
import { bindRules, bones, encodeLivenessAction, pvpHubAbi, reject } from '../engine/index.js'
import { rebuildProjection } from '../indexer/project/rebuildProjection.js'
import { log } from '../test/support/chain.js'
import { driftedBones } from '../test/support/driftedBones.js'
import { playedHistory } from '../test/support/playedHistory.js'
import { caughtUp, startRoles } from '../test/support/roles.js'
import { playKnockOut } from '../test/support/traffic.js'
import { createReplay } from './createReplay.js'
import { replayGame } from './replayGame.js'

// One database goes through every test in turn, as an installation goes through releases.
let history, chain, db, honest, drifted, lease

const built = (build, more) => ({ ...bones, ...more, descriptor: { ...bones.descriptor, build } })
const [buggy, fixed] = [driftedBones(bones), built('fixed')]

beforeAll(async () => {
  history = await playedHistory()
  ;({ chain } = history)
  ;({ db } = history.database)
  ;({ honest, drifted } = history.lobbies)
  await history.sync([buggy])
  lease = await tryLease({ db, role: 'replay', seconds: 3600, log })
})
afterAll(() => history.stop())

/** A new term of the replay. */
const start = (engines, options) =>
  followLog({ db, lease, reader: createReplay({ db, chainId: chain.chainId, hub: chain.hub, engines, ...options }) })

async function replayWith(engines, options) {
  const step = start(engines, options)
  while (await step());
}

async function ingest() {
  const roles = await startRoles(chain, history.database, { roles: ['indexer'] })
  await caughtUp(chain, history.database, { replay: false }).finally(roles.stop)
}

const rowsOf = (id) =>
  db.selectFrom('replayDivergences').selectAll().where('lobbyId', '=', id).orderBy('position').orderBy('kind').execute()

async function recordOf(id) {
  const { status } = await db.selectFrom('replays').select('status').where('lobbyId', '=', id).executeTakeFirst()
  const rows = await rowsOf(id)
  for (const { resolvedAt, resolvedBy } of rows) expect(resolvedAt === null).toBe(resolvedBy === null)
  const show = (build) => build?.split('+')[1] ?? 'nobody'
  return [
    status,
    ...rows.map((row) => `${row.kind} ${row.step}: ${show(row.engineBuild)}, cured by ${show(row.resolvedBy)}`),
  ]
}

/** The lobbies whose verdicts `work` writes. */
async function rewrittenBy(work) {
  const read = async () => (await sql`select lobby_id, xmin::text from replays order by 1`.execute(db)).rows
  const before = await read()
  await work()
  return (await read()).filter(({ xmin }, index) => xmin !== before[index]?.xmin).map(({ lobbyId }) => lobbyId)
}

describe('a new build of an engine', () => {
  it('replays only its own games, and keeps what it cures on record', async () => {
    const [found] = await rowsOf(honest)
    expect(await recordOf(honest)).toEqual(['DIVERGED', 'STATE 8: drifted, cured by nobody'])
    const onCured = vi.fn()
    expect(await rewrittenBy(() => replayWith([fixed], { onCured }))).toEqual([honest, drifted])

    expect(await rowsOf(honest)).toEqual([{ ...found, resolvedAt: expect.any(Date), resolvedBy: 'bones@1+fixed' }])
    expect((await recordOf(honest))[0]).toBe('VERIFIED')
    expect(await recordOf(drifted)).toEqual(['DIVERGED', 'STATE 8: fixed, cured by nobody'])
    expect(onCured.mock.calls).toEqual([[1, 'bones@1+fixed']])
  })

  it('replays nothing if it is for another version of the rules', async () => {
    expect(await rewrittenBy(() => replayWith([fixed, driftedBones(bones, { rulesVersion: 2 })]))).toEqual([])
  })

  it('leaves a cure as it is, as does a rebuild', async () => {
    const cured = await rowsOf(honest)
    await replayWith([built('later')])
    await requestRebuild(db, 'replay')
    expect(await rewrittenBy(() => replayWith([built('later')]))).toHaveLength(3)
    expect(await rowsOf(honest)).toEqual(cured)
  })

  it('opens a divergence that comes back', async () => {
    await replayWith([buggy])
    expect(await recordOf(honest)).toEqual(['DIVERGED', 'STATE 8: drifted, cured by nobody'])
    expect(await recordOf(drifted)).toEqual(['VERIFIED', 'STATE 8: later, cured by drifted'])
  })

  it.each([
    ['there is no engine', []],
    ['it throws', [built('throws', { applyMove: () => undefined.crash })]],
    ['it rejects the move', [built('rejects', { applyMove: () => reject('No.') })]],
  ])('cures nothing where %s', async (_, engines) => {
    await replayWith(engines)
    const record = await recordOf(honest)
    expect([record[0], record.at(-1)]).toEqual(['DIVERGED', 'STATE 8: drifted, cured by nobody'])
  })

  it('replays a contract that the config pairs with another engine', async () => {
    const other = driftedBones(bones, { rulesId: 'other' })
    await replayWith([fixed, other])
    expect((await recordOf(drifted))[0]).toBe('DIVERGED')
    const paired = { ...other, contracts: [chain.games.bonesDrifted] }
    expect(await rewrittenBy(() => replayWith([fixed, paired]))).toEqual([drifted])
    expect((await recordOf(drifted))[0]).toBe('VERIFIED')
  })

  it('does not cut short a rebuild of every lobby, whichever came first', async () => {
    await requestRebuild(db, 'replay')
    expect(await rewrittenBy(() => replayWith([buggy]))).toHaveLength(3)
    await start([fixed])()
    await requestRebuild(db, 'replay')
    expect(await rewrittenBy(() => replayWith([fixed]))).toHaveLength(3)
  })

  it('replays from its start a lobby whose next event comes before its turn', async () => {
    await replayWith([buggy])
    await chain.writeHub(chain.players[0], 'submitLobbyAction', honest, encodeLivenessAction('RESIGN'))
    await ingest()
    await start([fixed])()
    await sql`update cursors set refold_from = 1000 where name = 'replay'`.execute(db)
    const onStored = vi.fn()
    await replayWith([fixed], { onStored })
    const record = await recordOf(honest)
    expect([record[0], record.at(-1)]).toEqual(['VERIFIED', 'STATE 8: drifted, cured by fixed'])
    expect(onStored).toHaveBeenCalledOnce()
  })

  it('loses a cured divergence to a reorg only with its event', async () => {
    const id = await chain.seatBones()
    const beforePlay = await chain.client.snapshot()
    await playKnockOut(chain, history.mocks, id)
    const beforeEnd = await chain.client.snapshot()
    await chain.writeHub(chain.players[0], 'submitLobbyAction', id, encodeLivenessAction('RESIGN'))
    await ingest()
    await replayWith([buggy])

    for (const [fork, rows] of [
      [beforeEnd, ['STATE 8: drifted, cured by fixed']],
      [beforePlay, []],
    ]) {
      await replayWith([fixed])
      await chain.client.revert({ id: fork })
      await chain.client.mine({ blocks: 20 })
      await ingest()
      await replayWith([fixed])
      expect(await recordOf(id)).toEqual(['VERIFIED', ...rows])
    }
  })
})

describe('a candidate engine', () => {
  it('gets the same report of a game however its history is cut into batches', async () => {
    const stage = { chainId: chain.chainId, hub: chain.hub, rulesOf: () => bindRules(buggy) }
    const run = (batchSize) =>
      replayGame({ db, stage, game: chain.games.bones, signal: new AbortController().signal, batchSize })
    const report = await run()
    expect(report).toMatchObject({
      matches: 2,
      steps: 9,
      divergedMatches: 1,
      divergences: [{ lobbyId: honest, step: 8 }],
    })
    for (const batchSize of [1, 7]) expect(await run(batchSize)).toEqual(report)
  })
})

describe('a hub that logs no state, and counts its lobbies from 0', () => {
  beforeAll(async () => {
    for (const { position, name, data } of await db
      .selectFrom('events')
      .selectAll()
      .where('lobbyId', '=', honest)
      .execute()) {
      const inputs = pvpHubAbi.find((item) => item.type === 'event' && item.name === name).inputs.slice(1)
      const values = decodeAbiParameters(inputs, data).map((value, at) =>
        inputs[at].name === 'gameState' ? '0x' : value,
      )
      await sql`
        update events set lobby_id = 0, data = decode(${encodeAbiParameters(inputs, values).slice(2)}, 'hex'),
          topics = substring(topics for 32) || decode(repeat('00', 32), 'hex')
        where position = ${position}`.execute(db)
    }
    await sql`update chain set gaps = '{digest,gameState}'; truncate replays, replay_divergences`.execute(db)
  })

  it('has a match that is not in memory replayed from its start', async () => {
    await sql`
      update cursors set position = (select min(position) + 6 from events where lobby_id = 0) where name = 'replay'`.execute(
      db,
    )
    await requestRebuild(db, 'replay')
    await start([fixed])()
    expect(await recordOf(0n)).toEqual(['VERIFIED'])
    await replayWith([fixed])
    expect(await recordOf(0n)).toEqual(['VERIFIED'])
    const verdict = await db.selectFrom('replays').select('position').where('lobbyId', '=', 0n).executeTakeFirst()
    expect(verdict).toEqual(
      (await sql`select max(position) as position from events where lobby_id = 0`.execute(db)).rows[0],
    )
  })

  it('has nothing cured past the step where a new build stops', async () => {
    await replayWith([built('late', { applyLiveness: () => reject('No.') })])
    await replayWith([built('early', { start: () => reject('No.') })])
    expect(await recordOf(0n)).toEqual([
      'DIVERGED',
      'REJECTED 1: early, cured by nobody',
      'REJECTED 9: late, cured by nobody',
    ])
  })

  it('has lobby 0 in a rebuild of the read models', async () => {
    expect(await rebuildProjection({ db, leaseSeconds: 10, log }, new AbortController().signal)).toBe(4)
    const lobbies = await db.selectFrom('lobbies').select('id').orderBy('id').execute()
    expect(lobbies.map(({ id }) => id)).toEqual([0n, 2n, 3n, 4n])
  })
})
