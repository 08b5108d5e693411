import { sql } from 'kysely'
import { zeroHash } from 'viem'
import { describe, expect, it } from 'vitest'
import { liveLimits } from '../../api/live/liveLimits.js'
import { requestRebuild } from '../../db/followLog.js'
import { bones, builtInEngines } from '../../engine/index.js'
import { driftedBones } from '../support/driftedBones.js'
import { createTournaments } from '../support/tournaments.js'
import { playKnockOut } from '../support/traffic.js'
import { chain, database, fork, live, mocks, openBones, restartRoles, startAnother, synced } from './stage.js'

const FOUND = `subscription ($where: ReplayDivergenceFilter, $resume: String) {
  replayDivergences(where: $where, resume: $resume) { reorged resume divergences { lobbyId kind position } }
}`
const positions = ({ divergences }) => divergences.map(({ position }) => Number(position))

/** Files divergences at these positions, in this order, as previews do. */
const file = (lobbyId, at, tournamentId = null) =>
  sql`
    insert into replay_divergences
      (position, lobby_id, seq, block_number, step, kind, event, engine_value, chain_value, diff, transaction_hash, tournament_id)
    select at, ${lobbyId}, 0, 1, 0, 'PREVIEW', 'LobbyOpened', '1', '2', '[]', '0x00', ${tournamentId}::int8
    from unnest(${at}::int8[]) at`.execute(database.db)
const unfile = (lobbyId) => database.db.deleteFrom('replayDivergences').where('lobbyId', '=', lobbyId).execute()

describe('divergences', () => {
  it('come once as they are found, not again in a rebuild, and are taken back by a reorg', async () => {
    const id = await chain.seatBones({ game: chain.games.bonesDrifted })
    const where = { game: chain.games.bonesDrifted }
    const [found, others] = [live.watch(FOUND, { where }, 'ws'), live.watch(FOUND, { where: { kind: 'CLAIM' } })]
    expect((await found.next()).divergences).toEqual([])
    await others.next()
    const reorg = await fork()
    await playKnockOut(chain, mocks, id)
    const update = await found.next()
    expect(update).toMatchObject({ reorged: false, divergences: [{ lobbyId: String(id), kind: 'STATE' }] })

    await requestRebuild(database.db, 'replay')
    await synced()
    await live.settled()
    expect(found.untaken()).toEqual([])

    await reorg()
    expect(await found.next()).toMatchObject({ reorged: true, divergences: [] })
    expect(await live.watch(FOUND, { where, resume: update.resume }).next()).toMatchObject({ reorged: true })
    await live.settled()
    expect(others.untaken()).toEqual([])
  })

  it("of a tournament follow its game's filter, though they are filed under its draw", async () => {
    const cup = createTournaments(chain)
    const players = [0xe001, 0xe002].map((number) => `0x${number.toString(16).padStart(40, '0')}`)
    for (const player of players) await chain.equip(player)
    const id = await cup.create({ size: 2 })
    await cup.join(id, ...players)
    const { events } = await cup.write(chain.owner, 'start', id)
    await mocks.answer(events[0].lobbyId, zeroHash)
    await cup.write(chain.owner, 'seedPlayers', id)
    const reorg = await fork()
    await cup.playOut(id)
    await synced()
    const row = database.db.selectFrom('tournaments').selectAll().where('id', '=', id)
    const { game, drawLobbyId, position } = await row.executeTakeFirstOrThrow()
    const found = live.watch(FOUND, { where: { game } })
    expect((await found.next()).divergences).toEqual([])
    await live.settled()

    await file(drawLobbyId, [position], id)
    expect(positions(await found.next())).toEqual([Number(position)])
    await reorg()
    expect(await found.next()).toMatchObject({ reorged: true, divergences: [] })
  })

  it('that a new engine finds in old events come after a reconnect, and so does their cure', async () => {
    const id = await chain.seatBones()
    await playKnockOut(chain, mocks, id)
    await synced()
    const where = { lobbyId: String(id) }
    const { resume } = await live.watch(FOUND, { where }).next()
    const cured = live.watch(FOUND, { where: { ...where, resolved: true } })
    await cured.next()
    const count = async () => (await database.db.selectFrom('replayDivergences').select('kind').execute()).length
    await restartRoles({ engines: builtInEngines.map((engine) => (engine === bones ? driftedBones(bones) : engine)) })
    await expect.poll(count).toBe(1)
    const resumed = await (await startAnother()).watch(FOUND, { where, resume }).next()
    expect(resumed).toMatchObject({ reorged: false, divergences: [{ kind: 'STATE' }] })
    await restartRoles()
    expect((await cured.next()).divergences).toEqual(resumed.divergences)
  })

  it('come in bounded batches, in the order of finding, and a fresh start has the newest', async () => {
    liveLimits.divergencesPerUpdate = 2
    const id = await openBones()
    const where = { lobbyId: String(id) }
    const first = live.watch(FOUND, { where })
    const { resume } = await first.next()
    first.stop()
    await file(id, [5, 4, 1, 3, 2])
    const api = await startAnother()
    const resumed = api.watch(FOUND, { where, resume })
    const batches = [await resumed.next(), await resumed.next(), await resumed.next()]
    expect(batches.map(positions)).toEqual([[5, 4], [1, 3], [2]])
    expect(positions(await api.watch(FOUND, { where, resume: batches[0].resume }).next())).toEqual([1, 3])
    expect(positions(await api.watch(FOUND, { where }).next())).toEqual([3, 2])
    await unfile(id)
  })

  it('wait for the projection where the replay is ahead of it', async () => {
    const id = (await openBones()) + 1n
    const { logLength } = await database.db.selectFrom('chain').select('logLength').executeTakeFirstOrThrow()
    const found = live.watch(FOUND, { where: { game: chain.games.bones, kind: 'PREVIEW' } })
    await found.next()
    await file(id, [logLength + 1n])
    await expect.poll(() => live.seen.reads).toBeGreaterThan(1)
    await openBones()
    expect(positions(await found.next())).toEqual([Number(logLength) + 1])
    await unfile(id)
  })
})
