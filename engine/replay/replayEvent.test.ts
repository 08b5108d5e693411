import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { bonesMove, startTestChain } from '../../test/support/chain.js'
import { addMocks, playKnockOut } from '../../test/support/traffic.js'
import {
  accept,
  bindHooks,
  bones,
  decodeHubEvent,
  divergenceKinds,
  encodeLivenessAction,
  engineBuild,
  isLobbyEntry,
  padAddress,
  reject,
  tournamentDivergenceKinds,
} from '../index.js'
import { replayEvent } from './replayEvent.js'

// Real matches are recorded once. Each test replays them through an engine, or from a log, that is wrong in one way.
let chain, log, honest, drifted, drawn, cancelled

/** The same dice in facing columns would knock each other out, so the seats fill their boards in mirror order. */
async function playDraw(mocks, id) {
  const face = (value) =>
    `0x${String(value - 1)
      .padStart(2, '0')
      .padEnd(64, '0')}`
  await chain.writeHub(chain.owner, 'startLobby', id, '0x')
  await mocks.answer(id, face(1))
  // Seat 0 ends with 1 1 1, 1 1 1, 2 2 2 for 36. Seat 1 has one die fewer: 3 3 2, 2 2 2, 1 1 is 14 + 18 + 4.
  const dice = [
    [1, 1, 1, 1, 1, 1, 2, 2, 2],
    [3, 3, 2, 2, 2, 2, 1, 1],
  ]
  for (let turn = 0; turn < 17; turn++) {
    const [player, index] = [chain.players[turn % 2], turn >> 1]
    await chain.writeHub(player, 'submitLobbyAction', id, bonesMove(0))
    await mocks.answer(id, face(dice[turn % 2][index]))
    await chain.writeHub(player, 'submitLobbyAction', id, bonesMove(1, Math.floor(index / 3)))
  }
  for (const player of chain.players.slice(0, 2))
    await chain.writeHub(player, 'claimWinnings', id, padAddress(player), '0x')
}

beforeAll(async () => {
  chain = await startTestChain()
  const mocks = await addMocks(chain)
  const [alice, bob] = chain.players
  honest = await chain.seatBones()
  drifted = await chain.seatBones({ game: chain.games.bonesDrifted })
  for (const id of [honest, drifted]) {
    await playKnockOut(chain, mocks, id)
    await chain.writeHub(bob, 'submitLobbyAction', id, encodeLivenessAction('RESIGN'))
  }
  drawn = await chain.seatBones()
  await playDraw(mocks, drawn)
  cancelled = await chain.seatBones()
  await chain.writeHub(alice, 'cancelLobby', cancelled, '0x')
  await chain.writeHub(alice, 'claimRefund', cancelled, bob)
  log = (await chain.client.getLogs({ address: chain.hub, fromBlock: 0n }))
    .map((raw, index) => ({ ...raw, position: BigInt(index + 1), event: decodeHubEvent(raw) }))
    .filter(isLobbyEntry)
})
afterAll(() => chain.stop())

const seenKinds = new Set()

function replay(lobbyId, { engine = {}, alter = {} } = {}) {
  const whole = engine && { ...bones, ...engine }
  const rules = whole ? { engine: whole, hooks: bindHooks(whole), build: engineBuild(whole) } : undefined
  const stage = { chainId: chain.chainId, hub: chain.hub, rulesOf: () => rules }
  let match
  const found = log
    .filter(({ event }) => event.lobbyId === lobbyId)
    .flatMap((entry) => {
      const event = { ...entry.event, ...alter[entry.event.name]?.(entry.event) }
      const result = replayEvent(stage, match, { ...entry, event })
      match = result.match
      return result.divergences
    })
  for (const { kind } of found) seenKinds.add(kind)
  expect(match.hasDiverged).toBe(found.length > 0)
  return found
}

const brief = (rows) =>
  rows.map(({ step, event, kind, diff }) => [step, event, kind, diff.map(({ path }) => path).join()])
const changing = (hook, change) => ({
  [hook]: (...args) => {
    const verdict = bones[hook](...args)
    return accept({ ...verdict.value, ...change(verdict.value) })
  },
})

describe('replayEvent', () => {
  it('finds nothing in honest matches: won, drawn and claimed, or cancelled and refunded', () => {
    expect([honest, drawn, cancelled].flatMap((id) => replay(id))).toEqual([])
    expect(log.filter(({ event }) => event.name === 'WinningsClaimed')).toHaveLength(2)
  })

  it('names the step, the field and both values of a drift, and does not let it spoil the next step', () => {
    const entry = log.find(({ event }) => event.lobbyId === drifted && event.step === 8)
    expect(replay(drifted)).toEqual([
      {
        lobbyId: drifted,
        step: 8,
        kind: 'STATE',
        event: 'ActionCommitted',
        position: entry.position,
        seq: entry.event.seq,
        blockNumber: entry.blockNumber,
        transactionHash: entry.transactionHash,
        engineBuild: engineBuild(bones),
        engineValue: expect.objectContaining({
          boards: [
            [[], [], []],
            [[1], [], []],
          ],
        }),
        chainValue: expect.objectContaining({
          boards: [
            [[1], [], []],
            [[1], [], []],
          ],
        }),
        diff: [{ path: 'boards.0.0.0', engine: null, chain: 1 }],
      },
    ])
  })

  it.each([
    ['FOLD', { boards: 'FOLD' }],
    ['SETTLEMENT', { boards: 'SETTLEMENT' }],
    ['STATE', { die: 'FOLD' }],
  ])('reports a drift as %s where the engine’s field kinds are %o', (kind, fieldKinds) => {
    expect(brief(replay(drifted, { engine: { fieldKinds } }))).toEqual([[8, 'ActionCommitted', kind, 'boards.0.0.0']])
  })

  it('checks the opening and the entries, which are no steps', () => {
    const wrong = {
      ...changing('open', () => ({ key: padAddress(chain.hub) })),
      ...changing('enter', () => ({ positionId: padAddress('0x') })),
    }
    expect(brief(replay(honest, { engine: wrong }))).toEqual([
      [0, 'LobbyOpened', 'STATE', 'lobbyKey'],
      [0, 'Contributed', 'STATE', 'positionId'],
    ])
  })

  it('reports a wrong phase, wrong recipients and a wrong claim', () => {
    const phase = changing('start', () => ({ phase: 'IN_PROGRESS' }))
    expect(brief(replay(honest, { engine: phase }))).toEqual([[1, 'ActionCommitted', 'PHASE', 'phase']])
    const recipients = changing('applyLiveness', () => ({ recipients: [chain.players[1]] }))
    expect(replay(honest, { engine: recipients })).toMatchObject([
      {
        step: 9,
        kind: 'RECIPIENTS',
        diff: [{ path: 'recipients.0', engine: chain.players[1], chain: chain.players[0] }],
      },
    ])
    const claim = changing('quoteClaim', ({ amount }) => ({ amount: amount + 1n }))
    const wrongClaim = { kind: 'CLAIM', diff: [{ path: 'amount', engine: '981', chain: '980' }] }
    expect(replay(drawn, { engine: claim })).toMatchObject([wrongClaim, wrongClaim])
  })

  it('reports a move or a cancel that the engine refuses, with text that PostgreSQL can store', () => {
    expect(replay(honest, { engine: { applyLiveness: () => reject('No\0 \ud800quitting') } })).toMatchObject([
      { step: 9, kind: 'REJECTED', engineValue: { reason: 'No quitting' } },
    ])
    expect(replay(cancelled, { engine: { canCancel: () => false } })).toMatchObject([
      { event: 'LobbyCancelled', kind: 'REJECTED' },
    ])
  })

  it('survives an engine that throws or returns nonsense', () => {
    const start = () => {
      throw new RangeError('out of dice')
    }
    expect(replay(honest, { engine: { start } })).toMatchObject([
      { step: 1, kind: 'ENGINE_ERROR', engineValue: { error: 'out of dice' } },
    ])
    expect(replay(honest, { engine: { start: () => undefined } })).toMatchObject([{ step: 1, kind: 'ENGINE_ERROR' }])
  })

  it('shows the bytes of a state that the engine cannot read', () => {
    const alter = { ActionCommitted: ({ step }) => step === 9 && { gameState: '0xdead' } }
    expect(replay(honest, { alter })).toMatchObject([{ kind: 'STATE', diff: [{ path: 'gameState', chain: '0xdead' }] }])
  })

  it.each([
    ['Contributed', 'participantStake', () => honest],
    ['Contributed', 'positionStake', () => honest],
    ['LobbyResolved', 'distributable', () => honest],
    ['WinningsClaimed', 'remaining', () => drawn],
    ['LobbyCancelled', 'refundable', () => cancelled],
    ['RefundClaimed', 'amount', () => cancelled],
  ])('checks the hub’s own %s.%s, even with no engine', (name, field, lobby) => {
    const [first] = replay(lobby(), { engine: null, alter: { [name]: (event) => ({ [field]: event[field] + 1n }) } })
    expect(first).toMatchObject({ event: name, kind: 'LEDGER', engineBuild: null })
    expect(first.diff[0].path).toBe(field)
  })

  it('reports a hub that pays another winner than the game named', () => {
    const alter = { LobbyResolved: () => ({ winner: chain.owner }) }
    expect(brief(replay(honest, { alter }))).toEqual([[9, 'LobbyResolved', 'SETTLEMENT', 'winner']])
  })

  it('has now written every kind of a lobby’s divergence but a preview’s and a proof’s, which take a call to the chain', () => {
    const elsewhere = ['PREVIEW', 'PROOF', ...tournamentDivergenceKinds]
    expect(seenKinds).toEqual(new Set(divergenceKinds.filter((kind) => !elsewhere.includes(kind))))
  })
})
