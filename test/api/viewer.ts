import { sql } from 'kysely'
import { describe, expect, it } from 'vitest'
import { bones } from '../../engine/index.js'
import * as rows from './rows.js'
import { codeOf, db, read, readLobby, seen, useEngines } from './serveApi.js'
import { walk } from './walkLobbies.js'

const { alice, bob, range } = rows
const waiting = (...players) => ({
  phase: 'WAITING_FOR_PLAYERS',
  gameState: bones.codecs.state.encode({ ...rows.bonesState, players, turn: null, die: null }),
})
const [free, full] = [waiting(bob, null), waiting(bob, rows.hub)]

describe('`joinableBy`', () => {
  it('fills its pages from among full lobbies, in every order', async () => {
    await rows.addBones(...range(300).map((i) => (i % 60 === 58 ? free : full)))
    const ids = [60, 120, 180, 240, 300]
    for (const order of ['ID_ASC', 'POT_ASC', 'DEADLINE_ASC'])
      expect(await walk({ joinableBy: alice }, order, 2)).toEqual({ ids, totalCount: 5 })
    expect(await walk({ joinableBy: bob }, 'ID_DESC', 2)).toEqual({ ids: [], totalCount: 0 })
  })

  it('stops a page after 5,000 lobbies, goes on from there, and refuses a request that needs too many', async () => {
    useEngines([
      {
        ...bones,
        codecs: { ...bones.codecs, state: { decode: String }, config: { decode: String } },
        enter: ({ lobby }) => ({ ok: lobby.id > 5001n }),
      },
    ])
    await rows.addBones(full)
    await sql`
      insert into lobbies select (jsonb_populate_record(lobbies, jsonb_build_object('id', n))).*
      from lobbies, generate_series(3, 5002) n where id = 2`.execute(db)
    const page = (after = null) =>
      `lobbies(where: { joinableBy: "${alice}" }, first: 1000, after: ${JSON.stringify(after)}) {
        nodes { id } pageInfo { hasNextPage endCursor } }`
    const { lobbies } = await read(`{ ${page()} }`)
    expect(lobbies).toMatchObject({ nodes: [], pageInfo: { hasNextPage: true } })
    const next = await read(`{ ${page(lobbies.pageInfo.endCursor)} }`)
    expect(next.lobbies).toMatchObject({ nodes: [{ id: '5002' }], pageInfo: { hasNextPage: false } })
    expect(await codeOf(`{ ${range(11).map((i) => `a${i}: ${page()}`)} }`)).toBe('QUERY_TOO_LARGE')
  })

  it('leaves out a lobby that breaks its engine, and lists one that has none', async () => {
    await rows.addBones({ ...free, gameState: '0x01' }, { ...full, game: rows.otherGame }, free)
    expect((await walk({ joinableBy: alice }, 'ID_ASC', 5)).ids).toEqual([3, 4])
    const { lobbies } = await read(`{ lobbies { nodes { viewer(address: "${alice}") { canJoin joinCall { to } } } } }`)
    expect(lobbies.nodes.map(({ viewer }) => [viewer.canJoin, viewer.joinCall])).toEqual([
      [false, null],
      [false, null],
      [true, null],
      [true, { to: rows.hub }],
    ])
  })
})

describe("a lobby's viewer", () => {
  it('has its turn from the engine until the game has told its waits', async () => {
    await rows.addBones()
    const turns = () =>
      readLobby(`a: viewer(address: "${alice}") { isTurn seat } b: viewer(address: "${bob}") { isTurn seat }`)
    expect(await turns()).toEqual({ a: { isTurn: false, seat: 0 }, b: { isTurn: true, seat: 1 } })
    await rows.addObservation()
    const wait = { lobbyId: 1n, index: 0, kind: 'PLAYER_ACTION', actor: alice, subject: rows.word('00') }
    await db.insertInto('waits').values(wait).execute()
    expect(await turns()).toMatchObject({ a: { isTurn: true }, b: { isTurn: false } })
  })

  it('costs as many statements for 200 lobbies as for 4, with all that a browser shows', async () => {
    const kinds = [{ ...free, inviteOnly: true }, { phase: 'RESOLVED' }, { phase: 'CANCELLED' }]
    await rows.addBones(...range(199).map((i) => kinds[i % 3]))
    for (const id of [1n, 150n]) await rows.addEntry(id, alice)
    async function cost(first) {
      seen.statements = 0
      await read(`{ lobbies(first: ${first}) { nodes {
        transactionHash nextDeadline final game { final } settlement { final feeShares { amount } }
        invitees(first: 2) { nodes { address } } positions(first: 2) { nodes { final } }
        participants(first: 2) { nodes { final } }
        viewer(address: "${alice}") { stake seat isTurn canJoin claimedAmount claimedIds refundable } } } }`)
      return seen.statements
    }
    expect(await cost(200)).toBe(await cost(4))
  })
})

it("counts the chain's time on from when its head was seen", async () => {
  await rows.addChain()
  await sql`update chain set head_seen_at = now() - interval '1 hour'`.execute(db)
  const ahead = Number((await read('{ status { chainTime } }')).status.chainTime) - 900
  expect(ahead).toBeGreaterThanOrEqual(3600)
  expect(ahead).toBeLessThan(3700)
})

it('shows no positions or fee shares that a hub does not log', async () => {
  await rows.addResolvedLobby()
  const shown = () => readLobby('positions { totalCount } settlement { feeShares { role } }')
  const feeShares = ['DEVELOPER', 'RESERVE', 'OPERATOR', 'TEAM'].map((role) => ({ role }))
  expect(await shown()).toEqual({ positions: { totalCount: 1 }, settlement: { feeShares } })
  await sql`update chain set gaps = '{digest,positionId,feeShares}'`.execute(db)
  expect(await shown()).toEqual({ positions: { totalCount: 0 }, settlement: { feeShares: [] } })
})

it.each(['atStep: 1, atBlock: 1', 'atStep: -1', 'atBlock: -1'])('refuses the moment %s', async (moment) => {
  expect(await codeOf(`{ lobby(id: 1, ${moment}) { id } }`)).toBe('BAD_USER_INPUT')
})

it('refuses the moments that would take a request past 100,000 events', async () => {
  await rows.addChain()
  await sql`
    insert into events select n, n, 1, 1, 1, 'Unknown', ${rows.hub}, '0x', '0x', decode(repeat('00', 64), 'hex'), ''
    from generate_series(1, 2500) n`.execute(db)
  await db.updateTable('cursors').set({ position: 2500n }).execute()
  const moments = (count) => `{ ${range(count).map((step) => `at${step}: lobby(id: 1, atStep: ${step}) { id }`)} }`
  const codes = [await codeOf(moments(40)), await codeOf(moments(41))]
  await db.deleteFrom('events').execute()
  expect(codes).toEqual([undefined, 'LEDGER_TOO_LARGE'])
})
