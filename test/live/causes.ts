import { sql } from 'kysely'
import { zeroHash } from 'viem'
import { describe, expect, it, onTestFailed, onTestFinished } from 'vitest'
import { liveLimits } from '../../api/live/liveLimits.js'
import { jackpotConfigCodec } from '../../engine/games/jackpot/jackpotConfig.js'
import { createTournaments } from '../support/tournaments.js'
import { chain, database, enter, fork, live, mocks, openBones, restartRoles, startAnother, synced } from './stage.js'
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

  it("has such an error for a player's field too, when the snapshot fails from then on", async () => {
    await enter(await openBones(), chain.players[0])
    await synced()
    live.seen.failing = /from replays|from waits where actor = any/
    const latestLobby = 'player { lobbies(first: 1) { nodes { replay { status } } } }'
    const player = live.watch(`subscription { player(address: "${chain.players[0]}") { ${latestLobby} } }`)
    await until(() => expect(player.results).toMatchObject([{ errors: [{ message: 'Unexpected error.' }] }]))
    live.seen.failing = undefined
    await until(() => expect(latest(player)?.player.lobbies.nodes).toEqual([{ replay: { status: 'VERIFIED' } }]))
  })
})

describe('a selection that reaches beyond its subject', () => {
  let accounts = 0xd000
  /** Accounts that no other test has seated. */
  async function newPlayers(count) {
    const players = Array.from({ length: count }, () => `0x${(++accounts).toString(16).padStart(40, '0')}`)
    for (const player of players) await chain.equip(player)
    return players
  }
  const showing = (watches, part) => watches.filter((one) => JSON.stringify(latest(one)).includes(part))
  const allShow = (watches, part) => until(() => expect(showing(watches, part)).toHaveLength(watches.length))
  const noneShows = (watches, part) => until(() => expect(showing(watches, part)).toHaveLength(0))

  it('follows the other lobbies of the players that it shows, and nobody else’s', async () => {
    const [me, rival, stranger] = await newPlayers(3)
    const [id, other, unrelated] = [await openBones(me), await openBones(), await openBones()]
    await enter(id, me)
    await enter(id, rival)
    const cup = await createTournaments(chain).create()
    await createTournaments(chain).join(cup, rival)
    await synced()
    const record = 'player { totals(first: 5) { nodes { atStake } } waitingLobbies(first: 5) { totalCount } }'
    const table = `participants(first: 2) { nodes { ${record} } }`
    const watches = [
      `lobby(id: ${id}) { reorged lobby { ${table} } }`,
      `lobbies(where: { opener: "${me}" }) { reorged lobbies { nodes { ${table} } } }`,
      `player(address: "${me}") { reorged player { lobbies(first: 5) { nodes { ${table} } } } }`,
      `tournament(id: ${cup}) { reorged tournament { entrants { ${record} } } }`,
    ].map((field) => live.watch(`subscription { ${field} }`))
    const own = `totals { totalCount } lobbies { nodes { participants { nodes { player { nickname } } } } }`
    const near = live.watch(`subscription { player(address: "${me}") { reorged player { ${own} } } }`)
    await Promise.all([...watches, near].map((one) => one.next()))

    await live.settled()
    const { reads } = live.seen
    await enter(unrelated, stranger)
    await synced()
    await live.settled()
    expect(live.seen.reads).toBe(reads)

    // The wait's end leaves nothing in its lobby that names the account.
    await run(`update observations set pending = false where lobby_id = ${unrelated};
      insert into waits values (${unrelated}, 99, 'PLAYER_ACTION', '${rival}', '0x', 1, null)`)
    await allShow(watches, '"waitingLobbies":{"totalCount":1}')
    await run(`delete from waits where lobby_id = ${unrelated} and index = 99;
      update observations set pending = false where lobby_id = ${unrelated}`)
    await noneShows(watches, '"totalCount":1')

    const reorg = await fork()
    await enter(other, rival)
    await allShow(watches, '"atStake":"2000"')
    await reorg()
    await noneShows(watches, '"atStake":"2000"')
    await live.settled()
    const reorgs = ({ results }) => results.filter(({ data }) => Object.values(data)[0].reorged).length
    expect([...watches, near].map(reorgs)).toEqual([1, 1, 1, 1, 0])
  })

  it('follows what only the filter of an inner list names', async () => {
    const [player] = await newPlayers(1)
    const id = await openBones()
    await enter(id, player)
    await synced()
    const page = live.watch(
      `subscription ($where: LobbyFilter) { player(address: "${player}") { player { lobbies(where: $where) { totalCount } } } }`,
      { where: { stuck: true } },
    )
    expect(await page.next()).toEqual({ player: { lobbies: { totalCount: 0 } } })
    await live.settled()
    await run(`insert into stuck_lobbies (lobby_id, state_digest, kind, reason)
      select id, state_digest, 'REFUSED', '' from lobbies where id = ${id}`)
    expect(await page.next()).toEqual({ player: { lobbies: { totalCount: 1 } } })
  })

  it('follows the finality of a listing', async () => {
    const list = (allowed) => chain.writeHub(chain.owner, 'setToken', mocks.blacklistToken, allowed)
    await list(true)
    onTestFinished(() => list(true))
    const id = await openBones(chain.owner, { stakeToken: mocks.blacklistToken })
    await chain.client.mine({ blocks: 21 })
    await synced()
    const lobby = watchLobby(id, 'token { final }')
    await shows(lobby, { token: { final: true } })
    await live.settled()
    await list(false)
    await shows(lobby, { token: { final: false } })
    await chain.client.mine({ blocks: 21 })
    await shows(lobby, { token: { final: true } })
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
