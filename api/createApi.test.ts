import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer, request, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buildClientSchema, getIntrospectionQuery } from 'graphql'
import { sql } from 'kysely'
import { pino } from 'pino'
import { type Address, getAddress, type Hex, zeroAddress } from 'viem'
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest'
import type { Db } from '../db/connect.js'
import { packageFile } from '../db/packageFile.js'
import type { LobbyHeader } from '../engine/index.js'
import { createTestDatabase, type TestDatabase } from '../test/support/database.js'
import { createApi } from './createApi.js'
import { sampleQuery } from './sampleQuery.js'

const address = (byte: string): Address => `0x${byte.repeat(20)}`
const word = (byte: string): Hex => `0x${byte.repeat(32)}`
const [hub, game, otherGame, token] = [address('ab'), address('cd'), address('ce'), address('ef')]
const [alice, bob] = [address('a1'), address('b2')]
const stateDigest = word('d1')
const origin = { position: 10n, blockNumber: 5n, transactionHash: word('7a') }
const stake = 10n ** 30n

let database: TestDatabase
let db: Db
let server: Server
let url: string
let statements = 0
let logged: { msg: string; err: { message: string } }[] = []

beforeAll(async () => {
  database = await createTestDatabase()
  db = database.db
  const counted = db.withPlugin({
    transformQuery({ node }) {
      statements++
      return node
    },
    transformResult: async ({ result }) => result,
  })
  const log = pino({}, { write: (line) => logged.push(JSON.parse(line)) })
  server = createServer(createApi({ db: counted, log })).listen(0, '127.0.0.1')
  await once(server, 'listening')
  url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/graphql`
})

afterAll(async () => {
  server.close()
  server.closeAllConnections()
  await database.stop()
})

beforeEach(async () => {
  logged = []
  const tables = `chain lobbies participants contributions steps randomness_requests settlements claims refunds listings
    games tokens observations replays replay_divergences`.split(/\s+/)
  await sql.raw(tables.map((table) => `delete from ${table};`).join('')).execute(db)
  await db.updateTable('cursors').set({ position: 0n, rewindTo: null }).execute()
})

afterEach(() => vi.unstubAllEnvs())

function post(body: RequestInit['body'], headers = {}): Promise<Response> {
  return fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body,
    duplex: 'half',
  })
}

async function ask(query: string, variables?: object) {
  return JSON.parse(await (await post(JSON.stringify({ query, variables }))).text())
}

async function read(query: string, variables?: object) {
  const { data, errors } = await ask(query, variables)
  expect(errors).toBeUndefined()
  return data
}

const readLobby = async (fields: string) => (await read(`{ lobby(id: 1) { ${fields} } }`)).lobby
const codeOf = async (query: string, variables?: object) => (await ask(query, variables)).errors?.[0].extensions.code
const range = (length: number) => Array.from({ length }, (_, i) => i)

async function addChain() {
  const blocks = { headBlock: 9n, headTimestamp: 900n, finalizedBlock: 5n, ingestedBlock: 9n }
  const row = { chainId: 11297108109n, hub, ...blocks, logDigest: word('dd'), checkedAt: new Date() }
  await db.insertInto('chain').values(row).execute()
  await db.updateTable('cursors').set({ position: 10n }).execute()
}

async function addLobbies(...changes: Partial<LobbyHeader>[]) {
  const lobby: LobbyHeader = {
    ...{ id: 1n, position: 10n, blockNumber: 5n, openedBlock: 1n, openedAt: 100n, changedAt: 500n, stateDigest },
    ...{ game, token, opener: alice, operator: bob, provider: hub, feeBps: 250, inviteOnly: false, key: word('00') },
    ...{ config: '0x01', gameState: '0x02', phase: 'WAITING_PLAYER_ACTION', mode: 'NONE', step: 1 },
    ...{ pot: stake, held: stake, participantCount: 1, contributionCount: 1 },
  }
  const rows = changes.map((change) => ({ ...lobby, ...change }))
  await db.insertInto('lobbies').values(rows).execute()
}

async function addEntry(lobbyId: bigint, participant: Address, index = 0) {
  const totals = { address: participant, totalStake: stake, contributionCount: 1, refunded: false }
  const entry = { participant, amount: stake, positionId: word('00'), cumulativePot: stake, contributedAt: 200n }
  await db
    .insertInto('participants')
    .values({ lobbyId, position: 2n, index, ...totals })
    .execute()
  await db
    .insertInto('contributions')
    .values({ ...origin, lobbyId, contributionId: index, ...entry })
    .execute()
}

async function addSteps(lobbyId: bigint, kinds: ('START' | 'ACTION' | 'RANDOMNESS')[]) {
  const shared = { ...origin, lobbyId, phase: 'IN_PROGRESS', gameState: '0x02', timestamp: 500n } as const
  const rows = kinds.map((kind, i) => {
    const cause = kind === 'RANDOMNESS' ? { actor: null, data: word('5e') } : { actor: alice, data: '0x' as Hex }
    return { ...shared, ...cause, kind, step: i + 1, recipients: [] }
  })
  await db.insertInto('steps').values(rows).execute()
}

async function addSettlement(mode: 'IMMEDIATE' | 'CLAIMABLE') {
  const parties = {
    developer: hub,
    reserve: hub,
    operator: hub,
    team: hub,
    winner: mode === 'IMMEDIATE' ? alice : null,
  }
  const amounts = { fee: 4n, distributable: stake - 4n, developerFee: 1n, reserveFee: 1n, operatorFee: 1n, teamFee: 1n }
  const row = { ...origin, lobbyId: 1n, mode, resolvedAt: 500n, ...parties, ...amounts }
  await db.insertInto('settlements').values(row).execute()
}

async function addObservation(change = {}) {
  await db
    .insertInto('observations')
    .values({ lobbyId: 1n, pending: false, stateDigest, ...change })
    .execute()
}

const diff = [{ path: 'boards.0', engine: { top_row: 1 }, chain: null }]

async function addDivergence(lobbyId: bigint, position: bigint, kind: 'STATE' | 'PHASE') {
  const values = { engineValue: '{"top_row":1}', chainValue: 'null', diff: JSON.stringify(diff) }
  const row = { ...origin, position, lobbyId, kind, seq: position - 1n, step: 1, event: 'ActionCommitted', ...values }
  await db.insertInto('replayDivergences').values(row).execute()
}

async function addResolvedLobby() {
  await addChain()
  await addLobbies({ phase: 'RESOLVED', mode: 'IMMEDIATE', held: 0n })
  await addEntry(1n, alice)
  await addSteps(1n, ['START'])
  await addSettlement('IMMEDIATE')
  await addDivergence(1n, 10n, 'STATE')
  await db.insertInto('tokens').values({ address: token, position: 1n, symbol: 'POT', decimals: 18 }).execute()
}

describe('queries', () => {
  it('answers the core query', async () => {
    await addResolvedLobby()
    const data = await read(`query {
      status { chainId hub headBlock indexedBlock eventCount }
      lobby(id: "1") {
        id phase step pot config gameState opener
        game { address }
        token { address symbol decimals }
        participants { nodes { address totalStake refunded } }
        contributions { nodes { contributionId participant amount positionId cumulativePot } }
        steps { nodes { step actor data transactionHash } }
        waits { kind actor subject dueAt forfeitAt }
        settlement { mode fee distributable remaining winner deferred }
        replay { status }
      }
      lobbies(where: { phase: RESOLVED, game: "${game}", participant: "${alice}" }, first: 20) { totalCount nodes { id } }
      replayDivergences(where: { lobbyId: "1" }) { totalCount nodes { lobbyId step kind diff } }
    }`)
    const [pot, distributable] = [String(stake), String(stake - 4n)]
    expect(data).toEqual({
      status: { chainId: 11297108109, hub, headBlock: '9', indexedBlock: '9', eventCount: '10' },
      lobby: {
        ...{ id: '1', phase: 'RESOLVED', step: 1, pot, config: '0x01', gameState: '0x02', opener: alice },
        game: { address: game },
        token: { address: token, symbol: 'POT', decimals: 18 },
        participants: { nodes: [{ address: alice, totalStake: pot, refunded: false }] },
        contributions: {
          nodes: [{ contributionId: 0, participant: alice, amount: pot, positionId: word('00'), cumulativePot: pot }],
        },
        steps: { nodes: [{ step: 1, actor: alice, data: '0x', transactionHash: origin.transactionHash }] },
        waits: [],
        settlement: { mode: 'IMMEDIATE', fee: '4', distributable, remaining: '0', winner: alice, deferred: false },
        replay: { status: 'PENDING' },
      },
      lobbies: { totalCount: 1, nodes: [{ id: '1' }] },
      replayDivergences: { totalCount: 1, nodes: [{ lobbyId: '1', step: 1, kind: 'STATE', diff }] },
    })
  })

  it('answers the sample query and every example in the manual', async () => {
    await addResolvedLobby()
    expect((await read(sampleQuery)).lobbies.nodes).toMatchObject([{ id: '1', settlement: { winner: alice } }])
    const examples = [...readFileSync(packageFile('docs/graphql.md'), 'utf8').matchAll(/```graphql\r?\n(.*?)```/gs)]
    expect(examples.length).toBeGreaterThan(0)
    for (const [, example] of examples) expect(Object.values(await read(example ?? ''))).not.toContain(null)
  })

  it('has no status before it follows a hub, and is ready once caught up', async () => {
    const query = '{ status { ready finalizedBlock headTimestamp digest } }'
    expect(await read(query)).toEqual({ status: null })
    await db.insertInto('chain').values({ chainId: 1n, hub }).execute()
    expect((await read(query)).status).toEqual({
      ready: false,
      finalizedBlock: null,
      headTimestamp: null,
      digest: null,
    })
    await db.deleteFrom('chain').execute()
    await addChain()
    expect((await read(query)).status).toEqual({
      ready: true,
      finalizedBlock: '5',
      headTimestamp: '900',
      digest: word('dd'),
    })
  })

  it.each(['2', '0', '-1', String(2n ** 63n), String(2n ** 256n)])('finds nothing for the id %s', async (id) => {
    await addResolvedLobby()
    const query =
      'query ($id: BigInt!) { lobby(id: $id) { id } replayDivergences(where: { lobbyId: $id }) { totalCount } }'
    expect(await read(query, { id })).toEqual({ lobby: null, replayDivergences: { totalCount: 0 } })
  })

  it('filters lobbies by each condition, in any letter case', async () => {
    await addLobbies({}, { id: 2n, game: otherGame, phase: 'CANCELLED' }, { id: 3n, token: hub, opener: bob })
    await addEntry(2n, bob)
    const ids = async (where: object) =>
      (await read('query ($where: LobbyFilter) { lobbies(where: $where) { nodes { id } } }', { where })).lobbies.nodes
    expect(await ids({ phase: 'CANCELLED' })).toEqual([{ id: '2' }])
    expect(await ids({ game: getAddress(otherGame) })).toEqual([{ id: '2' }])
    expect(await ids({ token: hub.toUpperCase() })).toEqual([{ id: '3' }])
    expect(await ids({ opener: ` ${bob} ` })).toEqual([{ id: '3' }])
    expect(await ids({ participant: bob.toUpperCase() })).toEqual([{ id: '2' }])
    expect(await ids({ participant: bob, game })).toEqual([])
    expect(await ids({ phase: null, game: null })).toHaveLength(3)
  })

  it('filters divergences, and returns their JSON untouched', async () => {
    await addLobbies({}, { id: 2n, game: otherGame })
    await addDivergence(1n, 3n, 'PHASE')
    await addDivergence(2n, 4n, 'STATE')
    const data = await read(`{
      byKind: replayDivergences(where: { kind: PHASE }) { nodes { lobbyId } }
      byGame: replayDivergences(where: { game: "${otherGame}" }) {
        nodes { position seq blockNumber event transactionHash engineBuild engineValue chainValue }
      }
    }`)
    expect(data.byKind.nodes).toEqual([{ lobbyId: '1' }])
    expect(data.byGame.nodes).toEqual([
      {
        ...{ position: '4', seq: '3', blockNumber: '5', event: 'ActionCommitted', transactionHash: word('7a') },
        ...{ engineBuild: null, engineValue: { top_row: 1 }, chainValue: null },
      },
    ])
  })

  it('lists each game once, in order of first listing, as its last listing has it', async () => {
    const listings = [
      { position: 1n, kind: 'GAME', address: otherGame, allowed: true },
      { position: 2n, kind: 'GAME', address: game, allowed: true },
      { position: 3n, kind: 'GAME', address: otherGame, allowed: false },
      { position: 4n, kind: 'TOKEN', address: otherGame, allowed: true },
    ] as const
    await db.insertInto('listings').values(listings).execute()
    const rules = { rulesId: 'bones', rulesVersion: 1, hasLiveness: true }
    await db
      .insertInto('games')
      .values({ address: game, position: 2n, ...rules })
      .execute()
    const { games, tokens } = await read(`{
      games { totalCount nodes { address allowed rulesId rulesVersion hasLiveness } }
      tokens { nodes { address allowed symbol } }
    }`)
    expect(games.totalCount).toBe(2)
    expect(games.nodes).toEqual([
      { address: otherGame, allowed: false, rulesId: null, rulesVersion: null, hasLiveness: null },
      { address: game, allowed: true, ...rules },
    ])
    expect(tokens.nodes).toEqual([{ address: otherGame, allowed: true, symbol: null }])
  })
})

describe('a lobby', () => {
  it('has a game and a token before either is observed', async () => {
    await addLobbies({})
    expect(await readLobby('game { address hasLiveness } token { address decimals } settlement { fee }')).toEqual({
      game: { address: game, hasLiveness: null },
      token: { address: token, decimals: null },
      settlement: null,
    })
  })

  it('is final once the block of its last event is', async () => {
    await addLobbies({}, { id: 2n, blockNumber: 6n })
    expect(await readLobby('final')).toEqual({ final: false })
    await addChain()
    expect((await read('{ lobbies { nodes { final } } }')).lobbies.nodes).toEqual([{ final: true }, { final: false }])
  })

  it('gives waits as the liveness standard does, with zeros for nobody and never', async () => {
    await addLobbies({})
    await addObservation()
    expect(await readLobby('waits { kind }')).toEqual({ waits: [] })
    const waits = [
      { lobbyId: 1n, index: 1, kind: 'TIMED_ADVANCE', subject: word('02') },
      { lobbyId: 1n, index: 0, kind: 'PLAYER_ACTION', subject: word('01'), actor: bob, dueAt: 7n, forfeitAt: 8n },
    ] as const
    await db.insertInto('waits').values(waits).execute()
    expect((await readLobby('waits { kind actor subject dueAt forfeitAt }')).waits).toEqual([
      { kind: 'PLAYER_ACTION', actor: bob, subject: word('01'), dueAt: '7', forfeitAt: '8' },
      { kind: 'TIMED_ADVANCE', actor: zeroAddress, subject: word('02'), dueAt: '0', forfeitAt: '0' },
    ])
  })

  it.each([
    ['missing', undefined, null],
    ['pending', { pending: true }, null],
    ['about another state', { stateDigest: word('d2'), problem: 'It reverted.' }, null],
    ['unusable', { problem: 'It reverted.' }, 'It reverted.'],
  ])('has null waits and quotes while its observation is %s', async (_case, observation, problem) => {
    await addLobbies({})
    if (observation) await addObservation(observation)
    const fields = 'waits { kind } claimQuotes { totalCount } problem'
    expect(await readLobby(fields)).toEqual({ waits: null, claimQuotes: { totalCount: 0 }, problem })
    await db.updateTable('lobbies').set({ phase: 'RESOLVED', mode: 'CLAIMABLE' }).execute()
    expect(await readLobby(fields)).toEqual({ waits: [], claimQuotes: null, problem })
  })

  it('quotes only the claims that are unpaid', async () => {
    await addLobbies({ phase: 'RESOLVED', mode: 'CLAIMABLE', held: 6n })
    await addSettlement('CLAIMABLE')
    await addObservation()
    const quote = (byte: string) => ({ lobbyId: 1n, claimId: word(byte), recipient: bob, amount: 3n })
    await db.insertInto('claimQuotes').values(['03', '02', '01'].map(quote)).execute()
    await db
      .insertInto('claims')
      .values({ ...origin, ...quote('02'), claimedAt: 600n })
      .execute()
    const lobby = await readLobby(`
      settlement { winner remaining deferred }
      claims { nodes { claimId recipient amount claimedAt } }
      claimQuotes(first: 1) { totalCount nodes { claimId } pageInfo { endCursor } }`)
    expect(lobby).toMatchObject({
      settlement: { winner: null, remaining: '6', deferred: false },
      claims: { nodes: [{ claimId: word('02'), recipient: bob, amount: '3', claimedAt: '600' }] },
      claimQuotes: { totalCount: 2, nodes: [{ claimId: word('01') }] },
    })
    const rest = await readLobby(`claimQuotes(after: "${lobby.claimQuotes.pageInfo.endCursor}") { nodes { claimId } }`)
    expect(rest.claimQuotes.nodes).toEqual([{ claimId: word('03') }])
  })

  it("is deferred while the hub holds its one winner's payout", async () => {
    await addLobbies({ phase: 'RESOLVED', mode: 'IMMEDIATE', held: 6n })
    await addSettlement('IMMEDIATE')
    expect((await readLobby('settlement { remaining deferred }')).settlement).toEqual({
      remaining: '6',
      deferred: true,
    })
  })

  it('lists its refunds', async () => {
    await addLobbies({ phase: 'CANCELLED' })
    await db
      .insertInto('refunds')
      .values({ ...origin, lobbyId: 1n, participant: bob, amount: 3n, refundedAt: 600n })
      .execute()
    const { refunds } = await readLobby('refunds { nodes { participant amount refundedAt } }')
    expect(refunds.nodes).toEqual([{ participant: bob, amount: '3', refundedAt: '600' }])
  })

  it('pairs a request only with the randomness that answered it', async () => {
    await addLobbies({})
    await addSteps(1n, ['START', 'RANDOMNESS', 'ACTION'])
    const requests = [1, 2, 3].map((step) => ({ ...origin, lobbyId: 1n, step, requestId: stake, requestedAt: 1n }))
    await db.insertInto('randomnessRequests').values(requests).execute()
    expect((await readLobby('randomnessRequests { nodes { step randomness } }')).randomnessRequests.nodes).toEqual([
      { step: 1, randomness: word('5e') },
      { step: 2, randomness: null },
      { step: 3, randomness: null },
    ])
  })

  it.each([
    ['VERIFIED', 10n, null, 'VERIFIED'],
    ['VERIFIED', 11n, null, 'VERIFIED'],
    ['VERIFIED', 9n, null, 'PENDING'],
    ['NO_ENGINE', 10n, null, 'NO_ENGINE'],
    ['NO_ENGINE', 9n, null, 'PENDING'],
    ['DIVERGED', 9n, null, 'DIVERGED'],
    ['VERIFIED', 10n, 10n, 'VERIFIED'],
    ['VERIFIED', 10n, 9n, 'PENDING'],
    ['DIVERGED', 10n, 9n, 'PENDING'],
  ] as const)('at position 10 shows %s at %s, rewinding to %s, as %s', async (status, position, rewindTo, shown) => {
    await addLobbies({})
    await db.insertInto('replays').values({ lobbyId: 1n, position, status }).execute()
    await db.updateTable('cursors').set({ rewindTo }).where('name', '=', 'replay').execute()
    expect(await readLobby('replay { status }')).toEqual({ replay: { status: shown } })
  })
})

describe('paging', () => {
  it.each([
    ['ID_ASC', [1, 2, 3, 4, 5, 6]],
    ['ID_DESC', [5, 4, 3, 2, 1]],
  ])('by %s repeats and misses nothing while lobbies are added', async (order, expected) => {
    await addLobbies(...range(5).map((i) => ({ id: BigInt(i + 1) })))
    const query = `query ($after: String) { lobbies(orderBy: ${order}, first: 2, after: $after) {
      edges { cursor node { id } } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } } }`
    const seen: number[] = []
    let after: string | null = null
    do {
      const { edges, pageInfo } = (await read(query, { after })).lobbies
      if (!after) await addLobbies({ id: 6n })
      const cursors = { startCursor: edges[0].cursor, endCursor: edges.at(-1).cursor }
      expect(pageInfo).toMatchObject({ hasPreviousPage: after !== null, ...cursors })
      for (const { node } of edges) seen.push(Number(node.id))
      after = pageInfo.hasNextPage ? pageInfo.endCursor : null
    } while (after)
    expect(seen).toEqual(expected)
  })

  it('gives 100 items by default, and none if asked for none', async () => {
    await addLobbies(...range(101).map((i) => ({ id: BigInt(i + 1) })))
    const data = await read(`{
      unset: lobbies { nodes { id } }
      nulled: lobbies(first: null, orderBy: null) { nodes { id } }
      none: lobbies(first: 0) { totalCount nodes { id } pageInfo { hasNextPage endCursor } }
    }`)
    expect(data.unset.nodes).toHaveLength(100)
    expect(data.nulled).toEqual(data.unset)
    expect(data.none).toEqual({ totalCount: 101, nodes: [], pageInfo: { hasNextPage: true, endCursor: null } })
  })

  it('pages between two divergences of one event', async () => {
    await addDivergence(1n, 10n, 'PHASE')
    await addDivergence(1n, 9n, 'STATE')
    await addDivergence(1n, 9n, 'PHASE')
    const { endCursor } = (await read('{ page: replayDivergences(first: 1) { pageInfo { endCursor } } }')).page.pageInfo
    expect(
      (await read(`{ page: replayDivergences(after: "${endCursor}") { nodes { position kind } } }`)).page.nodes,
    ).toEqual([
      { position: '9', kind: 'STATE' },
      { position: '10', kind: 'PHASE' },
    ])
  })

  it("pages each lobby's lists apart", async () => {
    await addLobbies({}, { id: 2n }, { id: 3n })
    await addSteps(1n, ['START', 'ACTION', 'ACTION'])
    await addSteps(3n, ['START'])
    const { lobbies } = await read(`{ lobbies(orderBy: ID_DESC) { nodes {
      steps(first: 2) { totalCount nodes { step } pageInfo { hasNextPage endCursor } } one: steps(first: 1) { nodes { step } }
    } } }`)
    expect(lobbies.nodes).toMatchObject([
      { steps: { totalCount: 1, nodes: [{ step: 1 }], pageInfo: { hasNextPage: false } } },
      { steps: { totalCount: 0, nodes: [] } },
      {
        steps: { totalCount: 3, nodes: [{ step: 1 }, { step: 2 }], pageInfo: { hasNextPage: true } },
        one: { nodes: [{ step: 1 }] },
      },
    ])
    const rest = await readLobby(`steps(after: "${lobbies.nodes[2].steps.pageInfo.endCursor}") { nodes { step } }`)
    expect(rest.steps.nodes).toEqual([{ step: 3 }])
  })

  it('refuses a cursor that is mangled, or from another list, order or lobby', async () => {
    await addLobbies({}, { id: 2n })
    await addSteps(1n, ['START'])
    const { lobbies, lobby } = await read(
      '{ lobbies { pageInfo { endCursor } } lobby(id: 1) { steps { pageInfo { endCursor } } } }',
    )
    const [ofLobbies, ofSteps] = [lobbies.pageInfo.endCursor, lobby.steps.pageInfo.endCursor]
    const overflowing = Buffer.from(`${Buffer.from(ofLobbies, 'base64url')}${'9'.repeat(19)}`).toString('base64url')
    for (const cursor of ['', '2', `${ofLobbies}!`, overflowing, ofSteps]) {
      expect(await codeOf(`{ lobbies(after: "${cursor}") { totalCount } }`)).toBe('BAD_CURSOR')
    }
    expect(await codeOf(`{ lobbies(orderBy: ID_DESC, after: "${ofLobbies}") { totalCount } }`)).toBe('BAD_CURSOR')
    expect(await codeOf(`{ lobby(id: 2) { steps(after: "${ofSteps}") { totalCount } } }`)).toBe('BAD_CURSOR')
    expect(await codeOf(`{ lobby(id: 1) { claims(after: "${ofSteps}") { totalCount } } }`)).toBe('BAD_CURSOR')
  })

  it('runs as many statements for 300 lobbies as for 2, and counts only when asked', async () => {
    const claimable = { phase: 'RESOLVED', mode: 'CLAIMABLE' } as const
    await addLobbies(...range(300).map((i) => ({ id: BigInt(i + 1), ...(i % 2 === 0 && claimable) })))
    await sql`insert into observations select id, false, state_digest from lobbies`.execute(db)
    async function cost(query: string): Promise<number> {
      statements = 0
      await read(query)
      return statements
    }
    const lists = 'participants contributions steps randomnessRequests claims refunds claimQuotes'.split(' ')
    const fields = `final problem game { rulesId } token { symbol } waits { kind } settlement { fee } replay { status }
      ${lists.map((list) => `${list}(first: 5) { totalCount nodes { __typename } pageInfo { hasNextPage } }`).join(' ')}`
    expect(await cost(`{ lobbies(first: 2) { nodes { ${fields} } } }`)).toBe(21)
    expect(await cost(`{ lobbies(first: 300) { nodes { ${fields} } } }`)).toBe(21)
    expect(await cost('{ lobbies { nodes { id } edges { cursor } pageInfo { hasNextPage } } }')).toBe(1)
  })
})

describe('limits', () => {
  const doubling = range(40).map((i) => `fragment f${i} on Query { ...f${i + 1} ...f${i + 1} }`)
  const nested = (first: string) => `lobbies(first: 1000) { nodes { steps(first: ${first}) { nodes { step } } } }`

  it.each([
    ['too large a page', 'BAD_PAGE_SIZE', '{ lobbies(first: 1001) { totalCount } }'],
    ['a negative page', 'BAD_PAGE_SIZE', '{ lobby(id: 1) { steps(first: -1) { totalCount } } }'],
    ['too many nodes', 'TOO_MANY_NODES', `{ ${nested('500')} }`],
    ['too many nodes by a variable', 'TOO_MANY_NODES', `query ($n: Int) { ${nested('$n')} }`],
    ['too many nodes by aliases', 'TOO_MANY_NODES', `{ a: ${nested('300')} ... { b: ${nested('300')} } }`],
    ['too many tokens', 'QUERY_TOO_LARGE', `{ ${'__typename '.repeat(3000)} }`],
    [
      'fragments that double',
      'QUERY_TOO_LARGE',
      `{ ...f0 } ${doubling.join(' ')} fragment f40 on Query { __typename }`,
    ],
    [
      'too deep a query',
      'QUERY_TOO_DEEP',
      `{ __type(name: "Int") { ${'ofType {'.repeat(19)} name ${'}'.repeat(19)} } }`,
    ],
    ['a malformed address', 'BAD_USER_INPUT', '{ lobbies(where: { game: "0x12" }) { totalCount } }'],
    ['a malformed variable', 'BAD_USER_INPUT', 'query ($bad: BigInt!) { lobby(id: $bad) { id } }'],
    ['a missing variable', 'BAD_USER_INPUT', 'query ($id: BigInt!) { lobby(id: $id) { id } }'],
    ['a malformed query', 'GRAPHQL_PARSE_FAILED', '{ "lobbies'],
    ['an unknown field', 'GRAPHQL_VALIDATION_FAILED', '{ players }'],
    ['a mutation', 'GRAPHQL_VALIDATION_FAILED', 'mutation { open }'],
    ['two operations', 'OPERATION_RESOLUTION_FAILURE', 'query a { __typename } query b { __typename }'],
  ])('refuse %s as %s, before reading anything', async (_case, code, query) => {
    statements = 0
    expect(await codeOf(query, { n: 500, bad: '1.5' })).toBe(code)
    expect({ statements, logged }).toEqual({ statements: 0, logged: [] })
  })

  it('allow a query at the node limit, and the introspection query', async () => {
    expect(await read(`{ ${nested('499')} games(first: 1000) { totalCount } }`)).toMatchObject({
      lobbies: { nodes: [] },
    })
    expect(buildClientSchema(await read(getIntrospectionQuery())).getType('Lobby')).toBeDefined()
  })

  it('refuse too large a body, whether or not it declares its length', async () => {
    const body = (bytes: number) => '{"query": "{ __typename }"}'.padEnd(bytes)
    for (const send of [post, (text: string) => post(new Blob([text]).stream())]) {
      expect(await (await send(body(100_000))).json()).toEqual({ data: { __typename: 'Query' } })
      for (const bytes of [100_001, 3_000_000]) {
        const response = await send(body(bytes))
        expect(response.status).toBe(413)
        expect(await response.json()).toMatchObject({ errors: [{ extensions: { code: 'BODY_TOO_LARGE' } }] })
      }
    }
  })
})

describe('HTTP', () => {
  it.each(['', '{', '{}', '[]'])('refuses the body %j', async (body) => {
    expect(await (await post(body)).json()).toMatchObject({ errors: [{ extensions: { code: 'BAD_REQUEST' } }] })
  })

  it('masks an internal error, even in development, and logs it once', async () => {
    vi.stubEnv('NODE_ENV', 'development')
    await addLobbies({}, { id: 2n })
    await sql`alter table waits rename to moved`.execute(db)
    const result = await ask('{ lobbies { nodes { waits { kind } } } }')
    await sql`alter table moved rename to waits`.execute(db)
    expect(result.errors[0]).toMatchObject({
      message: 'Unexpected error.',
      extensions: { code: 'INTERNAL_SERVER_ERROR' },
    })
    expect(JSON.stringify(result)).not.toContain('relation')
    expect(logged).toMatchObject([{ err: { message: 'relation "waits" does not exist' } }])
  })

  it('logs nothing when a client hangs up in the middle of its body', async () => {
    const headers = { 'content-type': 'application/json', 'content-length': 100 }
    const client = request(url, { method: 'POST', headers }).on('error', () => {})
    client.write('{"query"')
    const [, response] = await once(server, 'request')
    client.destroy()
    await once(response, 'close')
    expect(await read('{ __typename }')).toEqual({ __typename: 'Query' })
    expect(logged).toEqual([])
  })

  it('answers GET from any origin, without credentials', async () => {
    const response = await fetch(`${url}?query={__typename}`, { headers: { origin: 'https://game.example' } })
    expect(await response.json()).toEqual({ data: { __typename: 'Query' } })
    expect(response.headers.get('access-control-allow-origin')).toBe('https://game.example')
    expect(response.headers.has('access-control-allow-credentials')).toBe(false)
  })

  it('serves a GraphiQL that links to no other host, with the sample query', async () => {
    const page = await (await fetch(url, { headers: { accept: 'text/html' } })).text()
    expect(page.includes('orderBy: ID_DESC')).toBe(true)
    expect(page.match(/<(script|link)[^>]{0,200}(src|href)="(https?:)?\/\/.{0,80}/g)).toBeNull()
  })
})
