import { once } from 'node:events'
import { createServer } from 'node:http'
import { sql } from 'kysely'
import { zeroHash } from 'viem'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { createApi } from '../../api/createApi.js'
import { builtInEngines, nicknameOf, padAddress } from '../../engine/index.js'
import { log, startTestChain } from '../support/chain.js'
import { createTestDatabase } from '../support/database.js'
import { caughtUp, startRoles } from '../support/roles.js'
import { startApi } from '../support/startApi.js'
import { addMocks, scriptedStep } from '../support/traffic.js'

// No keeper runs, so whatever is owed stays owed until a test collects it.
let chain, database, roles, api, mocks, token, alice, bob, carol, dave, opening, lobbies, owedAt

const OWED = 'kind lobby { id } token { address } amount claimId call { to data }'
const TOTAL = 'token { address } played wins staked won net atStake collectable'
const balances = () => Promise.all(chain.players.map((player) => chain.balanceOf(player, token)))
const readPlayer = async (address, fields) => (await api.read(`{ player(address: "${address}") { ${fields} } }`)).player
const owedTo = async (address) => (await readPlayer(address, `collectables { nodes { ${OWED} } }`)).collectables.nodes

async function totalOf(address) {
  const { totals } = await readPlayer(address, `totals { nodes { ${TOTAL} } }`)
  return totals.nodes.find((total) => total.token.address === token)
}

async function viewed(id, address, moment = '') {
  const query = `{ lobby(id: ${id} ${moment}) { viewer(address: "${address}") { collectables { ${OWED} } } } }`
  return (await api.read(query)).lobby.viewer.collectables
}

async function enter(...stakes) {
  const id = await chain.open(alice, { game: mocks.scripted, stakeToken: token })
  for (const [player, stake] of stakes) await chain.writeHub(player, 'enterLobby', id, stake, zeroHash)
  return id
}

const resolve = (id, ...recipients) => chain.writeHub(alice, 'startLobby', id, scriptedStep('RESOLVED', { recipients }))

/** Another API on the same database, for a hub with these calls. It gives whole answers, errors too. */
async function serve(calls) {
  const server = createServer(createApi({ db: database.db, log, engines: [], media: new Map(), calls }))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const url = `http://127.0.0.1:${server.address().port}/graphql`
  return async (query) => (await fetch(`${url}?${new URLSearchParams({ query })}`)).json()
}

beforeAll(async () => {
  ;[chain, database] = await Promise.all([startTestChain(), createTestDatabase()])
  mocks = await addMocks(chain)
  token = mocks.blacklistToken
  ;[alice, bob, carol, dave] = chain.players
  opening = await balances()
  lobbies = {
    shared: await enter([alice, 10_000n], [bob, 30_001n]),
    parked: await enter([alice, 5000n], [bob, 5000n]),
    cancelled: await enter([alice, 700n], [bob, 0n], [alice, 77n]),
    gifted: await enter([bob, 9000n]),
    free: await enter([alice, 0n], [carol, 0n]),
    live: await enter([alice, 123n]),
  }
  await resolve(lobbies.shared, alice, bob)
  await mocks.blacklist(alice, true)
  await resolve(lobbies.parked, alice)
  await mocks.blacklist(alice, false)
  await chain.writeHub(alice, 'cancelLobby', lobbies.cancelled, '0x')
  await resolve(lobbies.gifted, dave)
  owedAt = (await resolve(lobbies.free, carol)).blockNumber
  roles = await startRoles(chain, database, { roles: ['indexer'] })
  api = await startApi(database.db, builtInEngines)
  await caughtUp(chain, database, { replay: false })
})
afterAll(async () => {
  api.stop()
  await roles.stop()
  await Promise.all([chain.stop(), database.stop()])
})

describe('what a player can collect', () => {
  let owed

  it('is each refund, parked payout and claim, the newest lobby first', async () => {
    owed = await owedTo(alice)
    expect(owed).toMatchObject([
      { kind: 'REFUND', lobby: { id: `${lobbies.cancelled}` }, amount: '777', claimId: null },
      { kind: 'PAYOUT', lobby: { id: `${lobbies.parked}` }, claimId: null, token: { address: token } },
      { kind: 'CLAIM', lobby: { id: `${lobbies.shared}` }, claimId: padAddress(alice) },
    ])
    expect(await owedTo(bob)).toMatchObject([{ kind: 'CLAIM', claimId: padAddress(bob) }])
    expect(await owedTo(carol)).toEqual([])
    const collectable = String(owed.reduce((sum, { amount }) => sum + BigInt(amount), 0n))
    expect(await totalOf(alice)).toMatchObject({ played: 3, wins: 2, won: '0', net: '-15000', collectable })
  })

  it('is the same for the viewer of each lobby', async () => {
    for (const one of owed) {
      expect(await viewed(one.lobby.id, alice)).toEqual([one])
      expect(await viewed(one.lobby.id, carol)).toEqual([])
    }
    expect(await viewed(lobbies.live, alice)).toEqual([])
  })

  it('has no claims while the quotes are unusable, which a viewer is told', async () => {
    const set = (problem) => sql`update observations set problem = ${problem} where lobby_id = ${lobbies.shared}`
    await set('The game is broken.').execute(database.db)
    onTestFinished(() => set(null).execute(database.db))
    expect(await viewed(lobbies.shared, alice)).toBeNull()
    expect(await owedTo(alice)).toEqual(owed.slice(0, 2))
  })

  it("has an adapted hub's own calls, and none that it lacks", async () => {
    const ask = await serve({ refund: (id, player) => `0x0${id}${player.slice(2)}` })
    const { data } = await ask(`{ player(address: "${alice}") { collectables { nodes { call { data } } } } }`)
    const refund = { data: `0x0${lobbies.cancelled}${alice.slice(2)}` }
    expect(data.player.collectables.nodes).toEqual([{ call: refund }, { call: null }, { call: null }])
  })

  it('is paid to the last unit by its call, whoever sends it', async () => {
    for (const { amount, call } of owed) {
      const before = await chain.balanceOf(alice, token)
      await chain.transact(carol, call)
      expect((await chain.balanceOf(alice, token)) - before).toBe(BigInt(amount))
    }
    await caughtUp(chain, database, { replay: false })
    expect(await owedTo(alice)).toEqual([])
    expect(await viewed(lobbies.shared, alice)).toEqual([])
    expect(await owedTo(bob)).toHaveLength(1)
  })

  it('is still known of the past, but for claims that only an engine could tell', async () => {
    const moment = `atBlock: ${owedAt}`
    for (const one of owed.slice(0, 2)) expect(await viewed(one.lobby.id, alice, moment)).toEqual([one])
    expect(await viewed(lobbies.parked, bob, moment)).toEqual([])
    expect(await viewed(lobbies.shared, alice, moment)).toBeNull()
  })
})

describe('a player', () => {
  it('has totals that explain its balance', async () => {
    const totals = await Promise.all(chain.players.map(totalOf))
    const changes = (await balances()).map((balance, index) => balance - opening[index])
    expect(totals.map(({ net, atStake }) => BigInt(net) - BigInt(atStake))).toEqual(changes)
    expect(totals).toMatchObject([
      { atStake: '123', collectable: '0' },
      { played: 3, wins: 1, staked: '44001' },
      { played: 1, wins: 1, won: '0' },
      { played: 0, wins: 0, staked: '0' },
    ])
    expect(changes[3]).toBeGreaterThan(0n)
  })

  it('has its lobbies in any order, by any filter', async () => {
    const seated = await chain.seatBones({ seats: [alice] })
    await chain.open(bob, { game: mocks.scripted })
    await caughtUp(chain, database, { replay: false })
    const idsOf = async (args) =>
      (await readPlayer(alice, `lobbies(${args}) { nodes { id } }`)).lobbies.nodes.map(({ id }) => BigInt(id))
    const { shared, parked, live, cancelled } = lobbies
    expect(await idsOf('orderBy: POT_DESC, first: 2')).toEqual([shared, parked])
    expect(await idsOf(`orderBy: ID_ASC, where: { participant: "${bob}" }`)).toEqual([shared, parked, cancelled])
    expect(await idsOf('orderBy: DEADLINE_ASC, where: { phases: [WAITING_FOR_PLAYERS] }')).toEqual([live, seated])
    // Nobody takes both seats of Bones.
    expect(await idsOf(`where: { joinableBy: "${alice}" }`)).toEqual([live])
    expect(await idsOf(`where: { joinableBy: "${bob}" }`)).toEqual([seated, live])
  })

  it('has the lobbies that wait for its move, the most urgent first', async () => {
    const ids = []
    for (const turnSeconds of [600, 60]) {
      ids.unshift(await chain.seatBones({ turnSeconds }))
      await chain.writeHub(alice, 'startLobby', ids[0], '0x')
      await mocks.answer(ids[0], zeroHash)
    }
    await caughtUp(chain, database, { replay: false })
    const page = async (address, args) =>
      (await readPlayer(address, `waitingLobbies(${args}) { nodes { id } totalCount pageInfo { endCursor } }`))
        .waitingLobbies
    const first = await page(alice, 'first: 1')
    expect(first).toMatchObject({ nodes: [{ id: `${ids[0]}` }], totalCount: 2 })
    expect((await page(alice, `after: "${first.pageInfo.endCursor}"`)).nodes).toEqual([{ id: `${ids[1]}` }])
    expect((await page(bob, 'first: 5')).nodes).toEqual([])
  })

  it('has one nickname everywhere, and exists without ever having played', async () => {
    const { lobby } = await api.read(`{ lobby(id: ${lobbies.live}) { participants { nodes { nickname } } } }`)
    expect(lobby.participants.nodes).toEqual([{ nickname: nicknameOf(alice) }])
    expect(await readPlayer(chain.hub.toUpperCase(), 'address nickname totals { totalCount }')).toEqual({
      address: chain.hub,
      nickname: nicknameOf(chain.hub),
      totals: { totalCount: 0 },
    })
  })
})

describe('bad input', () => {
  it('is refused with its cause', async () => {
    const ask = await serve({})
    const board = (args) => `{ leaderboard(token: "${token}", ${args}) { pageInfo { endCursor } } }`
    const { endCursor } = (await ask(board('orderBy: WINS'))).data.leaderboard.pageInfo
    const [scope, , address] = Buffer.from(endCursor, 'base64url').toString().split(':')
    const edited = (...key) =>
      board(`orderBy: WINS, after: "${Buffer.from([scope, ...key].join(':')).toString('base64url')}"`)
    for (const [query, code, message] of [
      [board('period: DAY, at: "1800000000000"'), 'BAD_USER_INPUT', /`at`.*not milliseconds/],
      ['{ dailyTotals(from: -1) { totalCount } }', 'BAD_USER_INPUT', /`from` is -1/],
      [board(`after: "${endCursor}"`), 'BAD_CURSOR', /not a cursor/],
      [edited('x', address, 1), 'BAD_CURSOR', /not a cursor/],
      [edited('9'.repeat(30), address, 1), 'BAD_CURSOR', /not a cursor/],
      [edited(0, address, 2 ** 31), 'BAD_CURSOR', /not a cursor/],
    ]) {
      expect((await ask(query)).errors).toMatchObject([
        { extensions: { code }, message: expect.stringMatching(message) },
      ])
    }
  })
})
