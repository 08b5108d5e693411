import { sql } from 'kysely'
import { zeroHash } from 'viem'
import { describe, expect, it, onTestFailed } from 'vitest'
import { liveLimits } from '../../api/live/liveLimits.js'
import { jackpotConfigCodec } from '../../engine/games/jackpot/jackpotConfig.js'
import { chain, database, enter, live, mocks, openBones, restartRoles, startAnother, synced } from './stage.js'
import { collect, until } from './startLive.js'

const watchLobby = (id, fields, api = live) => api.watch(`subscription { lobby(id: ${id}) { lobby { ${fields} } } }`)
const latest = (watched) => Object.values(watched.results.at(-1)?.data ?? {})[0]
const shows = (watched, lobby) => until(() => expect(latest(watched)).toEqual({ lobby }))
const run = (text) => sql.raw(text).execute(database.db)

/** Until all that has happened so far is final. */
async function finalise() {
  const finalizedBlock = await chain.client.getBlockNumber()
  await chain.client.mine({ blocks: 20 })
  await synced()
  const row = database.db.selectFrom('chain').select('finalizedBlock')
  await expect.poll(() => row.executeTakeFirst()).toEqual({ finalizedBlock })
}

describe('an update', () => {
  it('follows an observation, and a verdict that comes by itself', async () => {
    const id = await chain.seatBones()
    await synced()
    const [waits, verdict] = [watchLobby(id, 'waits { actor }'), watchLobby(id, 'step replay { status }')]
    onTestFailed(() => restartRoles())
    await restartRoles({ roles: ['indexer'] })
    await chain.writeHub(chain.owner, 'startLobby', id, '0x')
    await mocks.answer(id, zeroHash)
    await shows(waits, { waits: [{ actor: chain.players[0] }] })
    await shows(verdict, { step: 2, replay: { status: 'PENDING' } })
    await restartRoles()
    await shows(verdict, { step: 2, replay: { status: 'VERIFIED' } })
  })

  it('follows finality', async () => {
    const lobby = watchLobby(await openBones(), 'final')
    expect(await lobby.next()).toEqual({ lobby: { final: false } })
    await chain.client.mine({ blocks: 20 })
    expect(await lobby.next()).toEqual({ lobby: { final: true } })
  })

  it('follows a window that opens and closes with no event, and reads nothing for the blocks between', async () => {
    const { timestamp } = await chain.client.getBlock()
    const window = { opensAt: timestamp + 1000n, closesAt: timestamp + 2000n, minimumStake: 1n, admin: chain.owner }
    const id = await openBones(chain.owner, { game: chain.games.jackpot, config: jackpotConfigCodec.encode(window) })
    const lobby = watchLobby(id, `view viewer(address: "${chain.players[0]}") { canJoin }`)
    expect((await lobby.next()).lobby).toMatchObject({ view: { stage: 'UPCOMING' }, viewer: { canJoin: false } })
    await live.settled()
    const { reads } = live.seen
    await chain.passTime(10)
    await synced()
    await live.settled()
    expect(live.seen.reads).toBe(reads)

    await chain.passTime(1000)
    expect((await lobby.next()).lobby).toMatchObject({ view: { stage: 'OPEN' }, viewer: { canJoin: true } })
    await chain.passTime(1000)
    expect((await lobby.next()).lobby).toMatchObject({ view: { stage: 'CLOSED' }, viewer: { canJoin: false } })
  })

  it("follows the keeper's record and a listing", async () => {
    const id = await openBones(chain.owner, { stakeToken: mocks.blacklistToken })
    const lobby = watchLobby(id, 'duties { nodes { status } } token { allowed }')
    await lobby.next()
    await run(`insert into duties (id, lobby_id, kind, status, attempts, gas_used, updated_at)
      values ('duty', ${id}, 'start', 'SENT', 1, 0, now())`)
    expect((await lobby.next()).lobby.duties.nodes).toEqual([{ status: 'SENT' }])
    await run(`update duties set status = 'DONE'`)
    expect((await lobby.next()).lobby.duties.nodes).toEqual([{ status: 'DONE' }])
    await chain.writeHub(chain.owner, 'setToken', mocks.blacklistToken, false)
    expect((await lobby.next()).lobby.token).toEqual({ allowed: false })
  })

  it('shows a lobby coming into a list and a player’s page, and leaving the list', async () => {
    const [opener, player] = ['0x00000000000000000000000000000000000000a1', chain.players[2]]
    await chain.equip(opener)
    const where = `{ opener: "${opener}", phase: WAITING_FOR_PLAYERS }`
    const list = live.watch(`subscription { lobbies(where: ${where}) { lobbies { nodes { id } } } }`)
    const page = live.watch(
      `subscription { player(address: "${player}") { player { lobbies(first: 1) { nodes { id } } } } }`,
    )
    expect((await list.next()).lobbies.nodes).toEqual([])
    await page.next()
    const id = await openBones(opener)
    expect((await list.next()).lobbies.nodes).toEqual([{ id: String(id) }])
    await enter(id, player)
    expect((await page.next()).player.lobbies.nodes).toEqual([{ id: String(id) }])
    await enter(id, chain.players[0])
    await chain.writeHub(chain.owner, 'startLobby', id, '0x')
    expect((await list.next()).lobbies.nodes).toEqual([])
  })

  it('comes by a notification alone, and by the poll alone', async () => {
    const id = await openBones()
    const polled = watchLobby(id, 'pot', await startAnother({ hears: false }))
    await polled.next()
    liveLimits.pollMs = 3_600_000
    const notified = watchLobby(id, 'pot')
    await notified.next()
    await enter(id, chain.players[0])
    for (const lobby of [polled, notified]) expect(await lobby.next()).toEqual({ lobby: { pot: '1000' } })
  })

  it('comes after the database was out of reach, with no error', async () => {
    const id = await openBones()
    const lobby = watchLobby(id, 'pot')
    await lobby.next()
    live.seen.failing = /./
    const newcomer = watchLobby(id, 'id pot')
    await enter(id, chain.players[0])
    await synced()
    await until(() => expect(JSON.stringify(live.seen.logged)).toContain('keeps trying'))
    live.seen.failing = undefined
    expect(await lobby.next()).toEqual({ lobby: { pot: '1000' } })
    expect((await newcomer.next()).lobby.pot).toBe('1000')
  })

  it.runIf(process.env.TEST_DATABASE_URL)(
    'comes for a write that commits after a later one, and after lost connections',
    async () => {
      const [early, late] = [await openBones(), await openBones()]
      const [first, second] = [watchLobby(early, 'feeBps'), watchLobby(late, 'feeBps')]
      await Promise.all([first.next(), second.next()])
      await database.db.transaction().execute(async (tx) => {
        await tx.updateTable('lobbies').set({ feeBps: 7 }).where('id', '=', early).execute()
        await run(`update lobbies set fee_bps = 8 where id = ${late}`)
        expect(await second.next()).toEqual({ lobby: { feeBps: 8 } })
      })
      expect(await first.next()).toEqual({ lobby: { feeBps: 7 } })

      await run(`update lobbies set fee_bps = 9 where id = ${early};
      select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()`)
      expect(await first.next()).toEqual({ lobby: { feeBps: 9 } })
    },
  )

  it('has a masked error for a field that keeps failing, and recovers', async () => {
    const id = await openBones()
    live.seen.failing = /from replays/
    const lobby = watchLobby(id, 'replay { status }')
    await until(() => expect(lobby.results).toHaveLength(1))
    expect(lobby.results[0].errors).toMatchObject([{ message: 'Unexpected error.' }])
    expect(JSON.stringify(lobby.results)).not.toContain('secret')
    expect(JSON.stringify(live.seen.logged)).toContain('The secret cause')
    live.seen.failing = undefined
    await shows(lobby, { replay: { status: 'VERIFIED' } })
  })
})

describe('idle subscriptions', () => {
  it('cost no read when other lobbies change', async () => {
    const api = await startAnother({ policy: { maxSubscriptionsPerClient: 2000 } })
    const [idle, busy] = [await openBones(chain.players[3]), await chain.seatBones()]
    await finalise()
    const sockets = Array.from({ length: 11 }, () => api.connect.ws())
    const query = 'subscription ($id: BigInt!) { lobby(id: $id) { lobby { pot final view waits { dueAt } } } }'
    const ids = [idle, ...Array.from({ length: 999 }, (_, index) => 1000 + index)]
    const watched = [
      ...ids.map((id, index) => collect(sockets[index % 11], query, { id: String(id) })),
      api.watch(`subscription { player(address: "${chain.players[3]}") { player { lobbies { totalCount } } } }`),
      api.watch(`subscription { lobbies(where: { opener: "${chain.players[3]}" }) { lobbies { totalCount } } }`),
      api.watch('subscription { lobbies(where: { phase: CANCELLED }) { lobbies { nodes { id } } } }'),
      api.watch('subscription { replayDivergences(where: { kind: FOLD }) { resume } }'),
    ]
    await expect.poll(() => watched.filter(({ results }) => results.length === 0).length).toBe(0)
    await api.settled()
    const { reads } = api.seen
    await chain.writeHub(chain.owner, 'startLobby', busy, '0x')
    await finalise()
    await api.settled()
    expect(api.seen.reads).toBe(reads)
  })
})

describe('the journal of changes', () => {
  it('drops its old rows as it is written', async () => {
    const id = await openBones()
    await run(`update changes set noted_at = now() - interval '11 minutes'`)
    await run(`update lobbies set pot = pot where id = ${id};`.repeat(256))
    expect((await run(`select from changes where noted_at < now() - interval '10 minutes'`)).rows).toEqual([])
    expect((await run('select from changes')).rows.length).toBeGreaterThanOrEqual(256)
  })
})
