import { zeroAddress } from 'viem'
import { describe, expect, it } from 'vitest'
import {
  addChain,
  addLobbies,
  addObservation,
  addSettlement,
  addSteps,
  bob,
  game,
  origin,
  stake,
  token,
  word,
} from './rows.js'
import { db, read, readLobby } from './serveApi.js'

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
