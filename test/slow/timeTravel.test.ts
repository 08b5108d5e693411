import { getAddress, zeroHash } from 'viem'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { builtInEngines, jackpot, lobbyPhases, padAddress, pvpHubAbi } from '../../engine/index.js'
import { bonesConfig, startTestChain } from '../support/chain.js'
import { createTestDatabase } from '../support/database.js'
import { caughtUp, startRoles } from '../support/roles.js'
import { startApi } from '../support/startApi.js'
import { addMocks, playKnockOut, scriptedStep } from '../support/traffic.js'
import { startDelve } from '../support/transcriptMatches.js'

let chain
let database
let roles
let api
let mocks
/** For each block: what the hub said of a lobby then, and what the API said while that was the present. */
const moments = []

const list = (name, fields) => `${name}(first: 50) { totalCount edges { cursor node { ${fields} } } }`
const everything = () => `
  id phase step pot held gameState participantCount contributionCount blockNumber changedAt transactionHash inviteOnly
  nextDeadline waits { kind actor subject dueAt forfeitAt } decodedState seats seatsToAct view(seat: 0) startableAt
  outcome { ranking reason } settlement { mode fee remaining deferred winner transactionHash feeShares { party amount } }
  ${list('participants', 'address index totalStake contributionCount refunded')} ${list('invitees', 'address')}
  ${list('contributions', 'participant amount transactionHash')} ${list('positions', 'positionId stake contributionCount')}
  ${list('steps', 'step kind data move')} ${list('randomnessRequests', 'step randomness')}
  ${list('claims', 'claimId recipient amount')} ${list('refunds', 'participant amount')}
  ${list('runEvents', 'seat packet kind fields')} runs { status words packetsRun current score }
  ${chain.players.slice(0, 2).map(
    (player, i) => `v${i}: viewer(address: "${player}") {
      stake seat isTurn canJoin claimedAmount claimedIds refunded refundable legalMoves { data } }`,
  )}`

async function note(id) {
  await caughtUp(chain, database)
  const [block, onChain, { lobby }] = await Promise.all([
    chain.client.getBlockNumber(),
    chain.readHub('getLobby', id),
    api.read(`{ lobby(id: ${id}) { ${everything()} } }`),
  ])
  moments.push({ id, block, onChain, lobby })
  return lobby
}

const viewerOf = async (id, player, fields) =>
  (await api.read(`{ lobby(id: ${id}) { viewer(address: "${player}") { ${fields} } } }`)).lobby.viewer

beforeAll(async () => {
  ;[chain, database] = await Promise.all([startTestChain({ allGames: true }), createTestDatabase()])
  roles = await startRoles(chain, database)
  api = await startApi(database.db, builtInEngines)
})

afterAll(async () => {
  api?.stop()
  await roles?.stop()
  await Promise.all([chain?.stop(), database?.stop()])
})

it('follows a transcript game, a match, a refund, claims and a parked payout', async () => {
  const delve = await startDelve(chain)
  for (let round = 0; round < 2; round++) {
    const { lobby } = await api.read(`{ lobby(id: ${(await note(delve.id)).id}) { legalMoves(seat: 0) { move } } }`)
    await delve.round(lobby.legalMoves[0].move.packet)
  }
  await delve.settle()
  expect((await note(delve.id)).runEvents.totalCount).toBeGreaterThan(0)

  mocks = await addMocks(chain)
  const [alice, bob] = chain.players
  const noted = async (id, from, name, ...args) => {
    await chain.writeHub(from, name, id, ...args)
    return note(id)
  }
  const match = await chain.open(alice, { config: bonesConfig(1000n, 60), invitees: [bob, alice] })
  await note(match)
  for (const player of [alice, bob]) await noted(match, player, 'enterLobby', 1000n, '0x')
  const watched = { ...chain, writeHub: (from, name, id, ...args) => noted(id, from, name, ...args) }
  await playKnockOut(watched, { answer: (id, word) => mocks.answer(id, word).then(() => note(id)) }, match)

  const cancelled = await chain.seatBones({ seats: [alice] })
  expect((await noted(cancelled, alice, 'cancelLobby', '0x')).v0).toMatchObject({ refundable: '1000', refunded: false })
  expect((await noted(cancelled, bob, 'claimRefund', alice)).v0).toMatchObject({ refundable: '0', refunded: true })

  for (const recipients of [[], [alice]]) {
    const id = await chain.open(alice, { game: mocks.scripted, stakeToken: mocks.blacklistToken })
    for (const player of [alice, bob, alice]) await noted(id, player, 'enterLobby', 5000n, zeroHash)
    await mocks.blacklist(alice, true)
    expect((await noted(id, bob, 'startLobby', scriptedStep('RESOLVED', { recipients }))).v0.claimedAmount).toBe('0')
    await mocks.blacklist(alice, false)
    const before = await chain.balanceOf(alice, mocks.blacklistToken)
    const { v0 } = await (recipients[0]
      ? noted(id, bob, 'claimPayout')
      : noted(id, bob, 'claimWinnings', padAddress(alice), '0x'))
    expect(v0).toMatchObject({
      stake: '10000',
      claimedAmount: String((await chain.balanceOf(alice, mocks.blacklistToken)) - before),
      claimedIds: recipients[0] ? [] : [padAddress(alice)],
    })
  }
})

it("gives at each block what the hub's `getLobby` and the API itself gave then", async () => {
  expect(moments.length).toBeGreaterThan(20)
  for (const { id, block, onChain, lobby } of moments) {
    const past = (await api.read(`{ lobby(id: ${id}, atBlock: ${block}) { historical ${everything()} } }`)).lobby
    const { step, gameState, pot, participantCount, contributionCount } = onChain
    expect(past).toMatchObject({
      ...{ phase: lobbyPhases[onChain.phase], step, gameState, pot: String(pot) },
      ...{ participantCount: Number(participantCount), contributionCount: Number(contributionCount) },
    })
    // Only an engine can tell the waits of the past.
    const unknown = past.seats === null && past.phase === 'WAITING_FOR_PLAYERS' && { waits: null }
    expect(past, `lobby ${id} at block ${block}`).toEqual({ ...lobby, historical: true, ...unknown })
  }
})

it('gives each step with what it led to, and keeps the moments of one request apart', async () => {
  const firsts = moments.filter(
    ({ id, lobby }, i) => lobby.step > 0 && (moments[i - 1]?.id !== id || moments[i - 1].lobby.step < lobby.step),
  )
  const start = moments.findLast(({ id, lobby }) => id === 2n && lobby.step === 0)
  for (const { id, lobby } of [start, ...firsts]) {
    const data = await api.read(`{
      then: lobby(id: ${id}, atStep: ${lobby.step}) { ...all } zero: lobby(id: ${id}, atStep: 0) { ...all }
      now: lobby(id: ${id}) { ...all } } fragment all on Lobby { ${everything()} }`)
    expect(data.then, `lobby ${id} at step ${lobby.step}`).toEqual(lobby)
    expect(data.zero).toMatchObject({ step: 0, settlement: null, steps: { totalCount: 0 } })
    expect(data.now).toEqual(moments.findLast((moment) => moment.id === id).lobby)
  }
})

it('has no lobby before it opened, or at a step or block to come, and pages through the past', async () => {
  const head = await chain.client.getBlockNumber()
  const { page, ...none } = await api.read(`{
    early: lobby(id: 2, atBlock: 1) { id } late: lobby(id: 2, atBlock: ${head + 1n}) { id }
    step: lobby(id: 2, atStep: 9) { id } huge: lobby(id: "${2n ** 200n}", atStep: 0) { id }
    page: lobby(id: 2, atStep: 5) { steps(first: 3) { pageInfo { endCursor } } } }`)
  expect(none).toEqual({ early: null, late: null, step: null, huge: null })
  const rest = `steps(after: "${page.steps.pageInfo.endCursor}") { nodes { step } }`
  expect((await api.read(`{ lobby(id: 2, atStep: 5) { ${rest} } }`)).lobby.steps.nodes).toEqual([
    { step: 4 },
    { step: 5 },
  ])
})

it('lets an account join exactly where the hub does', async () => {
  const [alice, bob, carol] = chain.players
  const { timestamp } = await chain.client.getBlock()
  const window = (opensAt, closesAt) => ({
    game: chain.games.jackpot,
    config: jackpot.codecs.config.encode({ minimumStake: 1000n, opensAt, closesAt, admin: alice }),
  })
  const ids = [
    await chain.seatBones(),
    await chain.seatBones({ seats: [alice] }),
    await chain.seatBones({ seats: [alice], invitees: [alice, bob] }),
    await chain.open(alice, window(timestamp, timestamp + 600n)),
    await chain.open(alice, window(timestamp, timestamp + 9000n)),
    await chain.open(alice, window(timestamp + 5000n, timestamp + 8000n)),
  ]
  await chain.writeHub(chain.owner, 'setGame', chain.games.bones, false, alice)
  await chain.writeHub(chain.owner, 'setToken', chain.token, false)
  await chain.passTime(700)
  await caughtUp(chain, database)

  for (const [player, count] of [
    [alice, 1],
    [bob, 3],
    [carol, 2],
  ]) {
    const accepted = []
    for (const id of ids) {
      const call = { address: chain.hub, abi: pvpHubAbi, functionName: 'enterLobby', args: [id, 1000n, '0x'] }
      const isTaken = await chain.client.simulateContract({ ...call, account: getAddress(player) }).then(
        () => true,
        () => false,
      )
      expect(await viewerOf(id, player, 'canJoin')).toEqual({ canJoin: isTaken })
      if (isTaken) accepted.push({ id: String(id) })
    }
    expect(accepted).toHaveLength(count)
    expect((await api.read(`{ lobbies(where: { joinableBy: "${player}" }) { nodes { id } } }`)).lobbies.nodes).toEqual(
      accepted,
    )
  }
})

it('finds the transaction of a `joinCall`, until a reorg takes it back', async () => {
  const carol = chain.players[2]
  const [{ id }] = (await api.read(`{ lobbies(where: { joinableBy: "${carol}" }) { nodes { id } } }`)).lobbies.nodes
  const snapshot = await chain.client.snapshot()
  const { transactionHash, blockNumber } = await chain.transact(
    carol,
    (await viewerOf(id, carol, 'joinCall { to data }')).joinCall,
  )
  const query = `{ transaction(hash: "${transactionHash}") { blockNumber final lobbies { nodes { id participantCount } } } }`
  await caughtUp(chain, database)
  expect((await api.read(query)).transaction).toEqual({
    ...{ blockNumber: String(blockNumber), final: false },
    lobbies: { nodes: [{ id, participantCount: 2 }] },
  })
  await chain.client.revert({ id: snapshot })
  await chain.client.mine({ blocks: 2 })
  await caughtUp(chain, database)
  expect(await api.read(query)).toEqual({ transaction: null })
})

it('calls final what is in a finalized block, and nothing later', async () => {
  await roles.stop()
  const finals = (name) => `${name} { nodes { final } }`
  const fields = `final runs { final } settlement { final } viewer(address: "${chain.owner}") { final }
    ${['participants', 'contributions', 'positions', 'steps', 'randomnessRequests', 'claims', 'refunds', 'runEvents'].map(finals)}`
  const flagsAt = async (finalizedBlock, id, moment = '') => {
    await database.db.updateTable('chain').set({ finalizedBlock }).execute()
    return (await api.read(`{ lobby(id: ${id} ${moment}) { ${fields} } }`)).lobby
  }
  for (const [id, { block }] of new Map(moments.map((moment) => [moment.id, moment]))) {
    expect(JSON.stringify(await flagsAt(block, id))).not.toContain('false')
    expect(JSON.stringify(await flagsAt(1n, id))).not.toContain('true')
  }
  // Alice's entry is final, and Bob's, a block later, is not.
  const { block } = moments.find(({ id, lobby }) => id === 2n && lobby.participantCount === 1)
  const half = { nodes: [{ final: true }, { final: false }] }
  expect(await flagsAt(block, 2n)).toMatchObject({
    final: false,
    participants: half,
    contributions: half,
    positions: half,
  })
  expect(await flagsAt(block, 2n, `atBlock: ${block}`)).toMatchObject({ final: true })
})
