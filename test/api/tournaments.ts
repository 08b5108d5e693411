import { sql } from 'kysely'
import { maxUint256, zeroAddress } from 'viem'
import { describe, expect, it } from 'vitest'
import { devTokenAbi, nicknameOf } from '../../engine/index.js'
import { chain, database, live, synced } from '../live/stage.js'
import { until } from '../live/startLive.js'
import { addDuties } from '../support/keeperRows.js'
import { createTournaments } from '../support/tournaments.js'

async function ask(query, variables) {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' } }
  return (await fetch(live.url, { ...init, body: JSON.stringify({ query, variables }) })).json()
}

async function read(query, variables) {
  const { data, errors } = await ask(query, variables)
  expect(errors).toBeUndefined()
  return data
}

const codeOf = async (query) => (await ask(query)).errors?.[0].extensions.code
const upper = (address) => `0x${address.slice(2).toUpperCase()}`
const tournament = async (id, fields) => (await read(`{ tournament(id: ${id}) { ${fields} } }`)).tournament
const idsOf = ({ nodes }) => nodes.map(({ id }) => Number(id))

async function viewer(id, address) {
  await synced()
  const fields = `action canJoin joinCall { to data } enterBy enterCall { to data } lobby { id } match { index }
    collectable collectCall { to data } sendHomeCall { to data } entrant { entry }`
  return (await tournament(id, `viewer(address: "${upper(address)}") { ${fields} }`)).viewer
}

/** Every node of a list, two at a time. `select` makes the query from the paging arguments and the page's fields. */
async function walk(select, pick, fields) {
  const all = []
  for (let after = null, more = true; more; ) {
    const page = `{ nodes { ${fields} } pageInfo { hasNextPage endCursor } }`
    const { nodes, pageInfo } = pick(
      await read(`query ($after: String) { ${select('first: 2, after: $after', page)} }`, { after }),
    )
    all.push(...nodes)
    ;[after, more] = [pageInfo.endCursor, pageInfo.hasNextPage]
  }
  return all
}

// Each test goes on from the last. Tournament 1 is played by five, 2 is called off, and 3 stays open.
describe('tournaments in the API', () => {
  const eve = `0x${'e'.repeat(40)}`
  let cup
  let seeds

  it('has empty lists before there is one, and names the contracts', async () => {
    const none = { totalCount: 0, nodes: [] }
    const lists = 'tournaments { totalCount nodes { id } } profiles { totalCount nodes { id } }'
    const query = `{ status { tournaments profiles } ${lists} player(address: "${eve}") { ${lists} }
      tournament(id: 1) { id } profile(id: "${2n ** 256n}") { id } }`
    expect(await read(query)).toEqual({
      status: { tournaments: chain.tournaments, profiles: chain.profiles },
      tournaments: none,
      profiles: none,
      player: { tournaments: none, profiles: none },
      tournament: null,
      profile: null,
    })
  })

  it('gives the call that joins, until the profile is in escrow', async () => {
    cup = createTournaments(chain)
    await cup.create({ size: 5, entryFee: 1001n, matchStake: 7n, prizeBps: [6667, 3333] })
    await cup.create({ closesIn: 500 })
    await chain.equip(eve)
    await chain.write(eve, chain.token, devTokenAbi, 'approve', [cup.address, maxUint256])
    const { joinCall, ...before } = await viewer(1, eve)
    expect(before).toMatchObject({ action: 'JOIN', canJoin: true, entrant: null })
    await chain.transact(eve, joinCall)
    expect(await viewer(1, eve)).toMatchObject({
      action: 'WAIT',
      joinCall: null,
      sendHomeCall: null,
      entrant: { entry: 0 },
    })
    expect(await viewer(2, eve)).toMatchObject({ action: 'NONE', canJoin: false })
    expect(
      await tournament(1, 'status winner roundCount rounds { number } prizes { amount } terms { size prizeBps }'),
    ).toEqual({
      status: 'OPEN',
      winner: null,
      roundCount: null,
      rounds: [],
      prizes: [{ amount: '668' }, { amount: '333' }],
      terms: { size: 5, prizeBps: [6667, 3333] },
    })
    expect((await read('{ profile(id: 1) { address nickname rank holder heldBy { id } } }')).profile).toEqual({
      address: eve,
      nickname: nicknameOf(eve),
      rank: null,
      holder: cup.address,
      heldBy: { id: '1' },
    })
  })

  it('shows the byes, and tells a player by when to enter', async () => {
    const late = `0x${'f'.repeat(40)}`
    await chain.equip(late)
    await cup.join(2n, late)
    await cup.join(1n, ...chain.players)
    await cup.draw(1n)
    seeds = (await cup.entrants(1n)).sort((a, b) => a.seed - b.seed).map(({ player }) => player)
    const match = await cup.open((await cup.matches(1n))[0])
    const { enterCall, enterBy, ...due } = await viewer(1, seeds[4])
    expect(due).toMatchObject({ action: 'ENTER_MATCH', match: { index: 3 }, lobby: { id: String(match.lobbyId) } })
    expect(BigInt(enterBy)).toBe((await cup.read('getMatch', 1n, 1n, 3n)).openedAt + 600n)
    await chain.transact(seeds[4], enterCall)
    expect(await viewer(1, seeds[4])).toMatchObject({ action: 'PLAY', enterBy: null, enterCall: null })
    expect(await viewer(1, seeds[0])).toMatchObject({ action: 'WAIT', match: null })

    const fields = 'status isBye first { address } second { address } advancing { seed } lobbies { result enterBy }'
    const bye = (seed) => ({
      status: 'BYE',
      isBye: true,
      first: { address: seeds[seed] },
      second: null,
      advancing: { seed },
      lobbies: [],
    })
    const played = {
      status: 'PLAYING',
      isBye: false,
      first: { address: seeds[3] },
      second: { address: seeds[4] },
      advancing: null,
    }
    expect(
      await tournament(1, `roundCount drawLobby { phase tournamentMatch { round } } rounds { matches { ${fields} } }`),
    ).toEqual({
      roundCount: 3,
      drawLobby: { phase: 'RESOLVED', tournamentMatch: null },
      rounds: [{ matches: [bye(0), bye(1), bye(2), { ...played, lobbies: [{ result: 'PENDING', enterBy }] }] }],
    })
    const { lobby } = await read(
      `{ lobby(id: ${match.lobbyId}) { tournamentMatch { round index tournament { id } } } }`,
    )
    expect(lobby.tournamentMatch).toEqual({ round: 1, index: 3, tournament: { id: '1' } })

    await chain.passTime(601)
    expect(await viewer(1, seeds[3])).toMatchObject({ action: 'WAIT', enterCall: null })
    expect(await viewer(2, chain.owner)).toMatchObject({ action: 'NONE', canJoin: false })
    await cup.record(match)
    await chain.transact(chain.owner, (await viewer(1, seeds[3])).sendHomeCall)
    expect(await viewer(1, seeds[3])).toMatchObject({ action: 'NONE', sendHomeCall: null })
  })

  it('ends with the contract’s places, and gives the calls that collect', async () => {
    const [top, bottom] = await cup.matches(1n)
    await cup.walkOver(top, seeds[4])
    await cup.walkOver(bottom)
    await cup.write(chain.owner, 'callOff', 2n)
    await synced()
    const ranking = (await cup.entrants(1n)).sort((a, b) => a.place - b.place).map(({ player }) => player)
    const fields = `status winner winnerNickname pool standings { address } prizes { place amount entrant { address } }
      rounds { matches { status } }`
    const round = (...statuses) => ({ matches: statuses.map((status) => ({ status })) })
    expect(await tournament(1, fields)).toEqual({
      status: 'FINISHED',
      winner: seeds[4],
      winnerNickname: nicknameOf(seeds[4]),
      pool: '5005',
      standings: ranking.map((address) => ({ address })),
      prizes: [
        { place: 1, amount: '3337', entrant: { address: seeds[4] } },
        { place: 2, amount: '1668', entrant: { address: seeds[0] } },
      ],
      rounds: [round('BYE', 'BYE', 'BYE', 'WALKOVER'), round('WALKOVER', 'BOTH_ABSENT'), round('BYE')],
    })
    expect(await tournament(2, 'callOffReason prizes { amount } entrants { award }')).toEqual({
      callOffReason: 'UNFILLED',
      prizes: [{ amount: '0' }],
      entrants: [{ award: '1000' }],
    })

    const { collectCall, ...owed } = await viewer(1, seeds[4])
    expect(owed).toMatchObject({ action: 'COLLECT', collectable: '3337' })
    await chain.transact(chain.owner, collectCall)
    const other = `0x${'a'.repeat(40)}`
    const elsewhere = (to) =>
      `{ tournament(id: 1) { viewer(address: "${seeds[0]}") { collectCall(to: "${to}") { to data } } } }`
    for (const to of [zeroAddress, cup.address]) expect(await codeOf(elsewhere(to))).toBe('BAD_USER_INPUT')
    await chain.transact(seeds[0], (await read(elsewhere(other))).tournament.viewer.collectCall)
    expect(await chain.balanceOf(other)).toBe(1668n)
    expect(await viewer(1, seeds[4])).toMatchObject({ action: 'NONE', collectable: '0', collectCall: null })
  })

  it('filters and pages tournaments', async () => {
    await cup.windUp(1n)
    await cup.join(await cup.create({ game: chain.games.bonesDrifted }), eve)
    await synced()
    const ids = async (where) => {
      const { tournaments } = await read(`{ tournaments(where: { ${where} }) { totalCount nodes { id } } }`)
      expect(tournaments.totalCount).toBe(tournaments.nodes.length)
      return idsOf(tournaments)
    }
    expect(await ids(`token: "${upper(chain.token)}", status: null`)).toEqual([3, 2, 1])
    expect(await ids(`token: "${eve}"`)).toEqual([])
    expect(await ids(`game: "${upper(chain.games.bones)}"`)).toEqual([2, 1])
    expect(await ids(`player: "${upper(eve)}"`)).toEqual([3, 1])
    expect(await ids(`player: "${eve}", status: OPEN`)).toEqual([3])
    expect(await ids('statuses: [OPEN, CALLED_OFF]')).toEqual([3, 2])
    expect(await ids('statuses: []')).toEqual([])
    const walked = await walk(
      (args, page) => `tournaments(orderBy: ID_ASC, ${args}) ${page}`,
      (data) => data.tournaments,
      'id winner',
    )
    expect(walked).toEqual([
      { id: '1', winner: seeds[4] },
      { id: '2', winner: null },
      { id: '3', winner: null },
    ])

    const { player } = await read(`{ player(address: "${upper(eve)}") {
      all: tournaments { totalCount nodes { id } } over: tournaments(where: { status: FINISHED }) { nodes { id } }
      profiles { nodes { game { address } } } } }`)
    expect([player.all.totalCount, idsOf(player.all), idsOf(player.over)]).toEqual([2, [3, 1], [1]])
    expect(player.profiles.nodes.map(({ game }) => game.address)).toEqual([chain.games.bones, chain.games.bonesDrifted])
  })

  it('ranks profiles across pages, with the records that the chain has', async () => {
    const fields = 'rank id address holder wins draws losses tournaments: tournamentsPlayed'
    const board = (more) =>
      walk(
        (args, page) => `profiles(${more} ${args}) ${page}`,
        (data) => data.profiles,
        fields,
      )
    const bones = await board(`game: "${upper(chain.games.bones)}"`)
    expect(bones.map(({ rank, wins, losses }) => [rank, wins, losses])).toEqual([
      [1, 2, 0],
      [2, 0, 0],
      [3, 0, 1],
      [4, 0, 1],
      [5, 0, 1],
      [6, 0, 1],
    ])
    for (const { rank: _, address, id, ...record } of bones) {
      expect({ id: BigInt(id), ...record }).toEqual(await cup.profile(address))
    }
    const busiest = await board('orderBy: TOURNAMENTS_PLAYED')
    expect(busiest.map(({ tournaments }) => tournaments)).toEqual([1, 1, 1, 1, 1, 0, 0])
    expect(busiest[0].address).toBe(seeds[4])

    const select = (args, page) => `profile(id: ${bones[0].id}) { history(${args}) ${page} }`
    const history = await walk(
      select,
      (data) => data.profile.history,
      'kind wins lobby { inviteOnly } tournament { id }',
    )
    expect(history.map(({ kind, wins, lobby }) => [kind, wins, lobby !== null])).toEqual([
      ['RETURNED', 2, false],
      ['WON', 2, true],
      ['WON', 1, true],
      ['SEEDED', 0, false],
      ['JOINED', 0, false],
    ])

    const { endCursor } = (await read('{ profiles(first: 1) { pageInfo { endCursor } } }')).profiles.pageInfo
    const beyond = Buffer.from(`profiles(,WINS):0:0:1:${2 ** 40}`).toString('base64url')
    for (const args of [`orderBy: TOURNAMENTS_PLAYED, after: "${endCursor}"`, `after: "${beyond}"`]) {
      expect(await codeOf(`{ profiles(${args}) { nodes { id } } }`)).toBe('BAD_CURSOR')
    }
  })

  it('reads a page in as many statements as one item, and counts a bracket towards the limit', async () => {
    async function statements(query) {
      const before = live.seen.statements
      await read(query)
      return live.seen.statements - before
    }
    const profiles = (first) => `{ profiles(first: ${first}) { nodes {
      history(first: 5) { totalCount nodes { kind } }
      player { profiles(first: 5) { nodes { id } } tournaments(first: 5) { totalCount nodes { id } } } } } }`
    const tournaments = (first) => `{ tournaments(first: ${first}, orderBy: ID_ASC) { nodes {
      final replay { status } divergences(first: 5) { totalCount } entrants { profile { wins } }
      rounds { matches { lobbies { lobby { phase } } } } } } }`
    for (const query of [profiles, tournaments]) expect(await statements(query(7))).toBe(await statements(query(1)))
    const brackets = '{ tournaments(first: 1000) { nodes { rounds { matches { lobbies { lobby { view } } } } } } }'
    expect(await codeOf(brackets)).toBe('TOO_MANY_NODES')
  })

  it('has the replay’s verdict, and names the tournament of a divergence and of a duty', async () => {
    await until(async () =>
      expect(await tournament(1, 'replay { status }')).toEqual({ replay: { status: 'VERIFIED' } }),
    )
    const { db } = database
    await sql`
      insert into replay_divergences (position, kind, lobby_id, tournament_id, step, event, seq, block_number,
        transaction_hash, engine_value, chain_value, diff)
      select position, 'PRIZE', draw_lobby_id, id, round, 'PlayerPaid', 0, block_number, transaction_hash, '1', '2', '[]'
      from tournaments where id = 1`.execute(db)
    await addDuties(db, { lobbyId: 0n, tournamentId: 1n, kind: 'payPlayer' }, {})
    const named = 'nodes { tournamentId tournament { winner } }'
    const found = { nodes: [{ tournamentId: '1', tournament: { winner: seeds[4] } }] }
    const query = `{
      tournament(id: 1) { divergences { ${named} } }
      ofGame: replayDivergences(where: { game: "${chain.games.bones}" }) { ${named} }
      ofOther: replayDivergences(where: { tournamentId: 2 }) { totalCount }
      duties(where: { tournamentId: 1 }) { ${named} }
      noDuties: duties(where: { tournamentId: 2 }) { totalCount }
    }`
    expect(await read(query)).toEqual({
      tournament: { divergences: found },
      ofGame: found,
      ofOther: { totalCount: 0 },
      duties: found,
      noDuties: { totalCount: 0 },
    })
  })
})
