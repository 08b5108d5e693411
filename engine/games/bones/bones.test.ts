import fc from 'fast-check'
import { maxUint256, pad, toHex, zeroHash } from 'viem'
import { describe, expect, it } from 'vitest'
import { padAddress } from '../../padAddress.js'
import { lobbyPhases } from '../../phases.js'
import { bones } from './bones.js'
import { bonesScore } from './bonesBoard.js'
import { bonesLegalMoves } from './bonesLegalMoves.js'

const [alice, bob, opener, stranger] = [1, 2, 3, 4].map((n) => toHex(n, { size: 20 }))
const config = { requiredStake: 75n, turnSeconds: 10 }
const empty = [[], [], []]
const roll = { kind: 'ROLL' }
const place = (column) => ({ kind: 'PLACE', column })
const rejected = (reason) => ({ ok: false, reason: expect.stringContaining(reason) })

/** By default it is Alice's turn since 100, she owes a roll, and the boards are empty. */
const at = (timestamp, { phase = 'WAITING_PLAYER_ACTION', ...state } = {}) => ({
  timestamp,
  config,
  lobby: { phase, opener, pot: 150n, feeBps: 200 },
  state: { players: [alice, bob], since: 100n, turn: 0, die: null, quitter: null, boards: [empty, empty], ...state },
})
const unstarted = (players, timestamp = 105n) => at(timestamp, { phase: 'WAITING_FOR_PLAYERS', turn: null, players })
const move = (ctx, actor, chosen) => bones.applyMove(ctx, { actor, move: chosen })
const liveness = (ctx, action, actor = stranger) => bones.applyLiveness(ctx, { action, subject: zeroHash, actor })

describe('before the match', () => {
  it('opens with empty seats, for a clock from 5 s and a stake that can be doubled', () => {
    const open = (requiredStake, turnSeconds) =>
      bones.open({ config: { requiredStake, turnSeconds }, timestamp: 100n }, { opener })
    expect(open(0n, 5).value).toEqual({ key: zeroHash, state: unstarted([null, null]).state })
    expect(open(maxUint256 / 2n, 5).ok).toBe(true)
    expect(open(maxUint256 / 2n + 1n, 5)).toEqual(rejected('overflow'))
    expect(open(1n, 4)).toEqual(rejected('below 5 s'))
  })

  it('seats players in order of entry, and leaves the clock', () => {
    expect(bones.enter(unstarted([null, null]), { entrant: bob, stake: 75n }).value).toEqual({
      positionId: zeroHash,
      state: unstarted([bob, null]).state,
    })
    expect(bones.enter(unstarted([bob, null]), { entrant: alice, stake: 75n }).value).toEqual({
      positionId: pad('0x01'),
      state: unstarted([bob, alice]).state,
    })
  })

  it('refuses a wrong stake, a second entry and a third player', () => {
    expect(bones.enter(unstarted([null, null]), { entrant: bob, stake: 76n })).toEqual(rejected('The stake is 75'))
    expect(bones.enter(unstarted([bob, null]), { entrant: bob, stake: 75n })).toEqual(rejected('already has a seat'))
    expect(bones.enter(unstarted([alice, bob]), { entrant: stranger, stake: 75n })).toEqual(rejected('Both seats'))
  })

  it('lets anyone start a full lobby, and tells the keeper so', () => {
    const [half, full] = [unstarted([alice, null]), unstarted([alice, bob])]
    expect(bones.start(half, { actor: opener })).toEqual(rejected('still empty'))
    expect(bones.start(full, { actor: stranger }).value).toMatchObject({
      phase: 'WAITING_RANDOMNESS',
      state: { since: 105n },
    })
    expect(bones.openings(half)).toEqual({ cancelAt: 86_500n })
    expect(bones.openings(full)).toEqual({ startAt: 100n, cancelAt: 86_500n })
    expect(bones.openings(at(105n))).toEqual({})
  })

  it('tosses for the first turn with the lowest bit', () => {
    const toss = (randomness) =>
      bones.applyRandomness(at(105n, { phase: 'WAITING_RANDOMNESS', turn: null }), randomness).value
    expect(toss(`0x${'ff'.repeat(31)}fe`)).toMatchObject({
      phase: 'WAITING_PLAYER_ACTION',
      state: { turn: 0, die: null },
    })
    expect(toss(pad('0x01')).state.turn).toBe(1)
  })
})

describe('a turn', () => {
  it('knocks the same face out of the facing column, and passes the turn', () => {
    const ctx = at(105n, {
      die: 4,
      boards: [
        [[], [4], []],
        [[4], [4, 2, 4], []],
      ],
    })
    expect(move(ctx, alice, place(1)).value).toEqual({
      phase: 'WAITING_PLAYER_ACTION',
      recipients: [],
      state: {
        ...ctx.state,
        since: 105n,
        turn: 1,
        die: null,
        boards: [
          [[], [4, 4], []],
          [[4], [2], []],
        ],
      },
    })
  })

  it('refuses a move out of turn, out of order, or into a full column', () => {
    expect(move(at(105n), bob, roll)).toEqual(rejected('not the turn'))
    expect(move(at(105n), alice, place(0))).toEqual(rejected('roll first'))
    expect(move(at(105n, { die: 2 }), alice, roll)).toEqual(rejected('placed first'))
    expect(move(at(105n, { die: 2, boards: [[[1, 2, 3], [], []], empty] }), alice, place(0))).toEqual(
      rejected('is full'),
    )
  })

  it('accepts a late move', () => {
    expect(move(at(9999n), alice, roll).value.phase).toBe('WAITING_RANDOMNESS')
  })

  it.each(lobbyPhases.filter((phase) => phase !== 'WAITING_PLAYER_ACTION'))('belongs to nobody in %s', (phase) => {
    const ctx = at(9999n, { phase })
    expect(bones.waits({ ...ctx, phase })).toEqual([])
    expect(bonesLegalMoves({ ...ctx, phase })).toEqual([])
    expect(move(ctx, alice, roll)).toEqual(rejected(phase))
    expect(liveness(ctx, 'RESIGN', alice)).toEqual(rejected(phase))
  })
})

describe('liveness', () => {
  it('waits one turn length for a skip and three for a forfeit', () => {
    expect(bones.waits({ ...at(105n, { turn: 1 }), phase: 'WAITING_PLAYER_ACTION' })).toEqual([
      { kind: 'PLAYER_ACTION', actor: bob, subject: padAddress(bob), dueAt: 110n, forfeitAt: 130n },
    ])
    expect([110n, 111n].map((now) => liveness(at(now), 'SKIP').ok)).toEqual([false, true])
    expect([130n, 131n].map((now) => liveness(at(now), 'FORFEIT').ok)).toEqual([false, true])
    expect(liveness(at(9999n), 'ADVANCE').ok).toBe(false)
  })

  it('skips by rolling, or by placing in the first open column', () => {
    const holding = at(111n, { die: 6, boards: [[[1, 2, 3], [], []], empty] })
    expect(liveness(at(111n), 'SKIP')).toEqual(move(at(111n), alice, roll))
    expect(liveness(holding, 'SKIP')).toEqual(move(holding, alice, place(1)))
  })

  it('pays the other player after a forfeit or a resignation, whatever the score', () => {
    const ctx = at(131n, { die: 3, boards: [[[6, 6], [], []], empty] })
    const quit = (quitter, winner) => ({
      phase: 'RESOLVED',
      recipients: [winner],
      state: { ...ctx.state, since: 131n, quitter },
    })
    expect(liveness(ctx, 'FORFEIT').value).toEqual(quit(0, bob))
    expect(liveness(ctx, 'RESIGN', bob).value).toEqual(quit(1, alice))
    expect(liveness(ctx, 'RESIGN', stranger)).toEqual(rejected('has no seat'))
  })

  it.each([
    ['WAITING_FOR_PLAYERS', opener, 100n, true],
    ['WAITING_FOR_PLAYERS', alice, 86_499n, false],
    ['WAITING_FOR_PLAYERS', stranger, 86_500n, true],
    ['WAITING_RANDOMNESS', opener, 3699n, false],
    ['WAITING_RANDOMNESS', stranger, 3700n, true],
    ['WAITING_PLAYER_ACTION', opener, 999_999n, false],
  ])('answers a cancel in %s by %s at %s with %s', (phase, actor, now, allowed) => {
    expect(bones.canCancel(at(now, { phase }), { actor })).toBe(allowed)
  })
})

describe('for a client', () => {
  const holding = at(105n, {
    turn: 1,
    die: 6,
    boards: [
      [[4, 4], [], []],
      [[1, 2, 3], [], []],
    ],
  })
  const ended = (state) => at(200n, { ...holding.state, ...state, phase: 'RESOLVED' })

  it('gives moves, and the forced one, only to the seat to act', () => {
    expect([bones.seats(holding), bones.seatsToAct(holding)]).toEqual([[alice, bob], [1]])
    expect([0, 1, null].map((seat) => bones.legalMoves(holding, { seat }))).toEqual([[], [place(1), place(2)], []])
    expect([0, 1].map((seat) => bones.forcedMove(holding, seat))).toEqual([undefined, place(1)])
    expect(bones.seatsToAct(at(105n, { phase: 'WAITING_RANDOMNESS' }))).toEqual([])
    expect(bones.legalMoves(unstarted([alice, bob]), { seat: null })).toEqual([])
  })

  it('shows boards and scores, and the die until the match is over', () => {
    const seats = [alice, bob].map((player, seat) => ({
      player,
      board: holding.state.boards[seat],
      score: [16, 6][seat],
    }))
    expect(bones.view(holding, { seat: null })).toEqual({ seats, turn: 1, die: 6 })
    expect(bones.view(ended({}), { seat: 1 })).toEqual({ seats, turn: null, die: null })
  })

  it('ranks the players once the match is resolved', () => {
    expect(bones.outcome(holding)).toBeUndefined()
    expect(bones.outcome(ended({}))).toEqual({ ranking: [[alice], [bob]], reason: 'BOARD_FULL' })
    expect(bones.outcome(ended({ quitter: 0 }))).toEqual({ ranking: [[bob], [alice]], reason: 'QUIT' })
    expect(bones.outcome(ended({ boards: [empty, empty] })).ranking).toEqual([[alice, bob]])
  })
})

describe('the end', () => {
  // Alice's last die brings her to 18.
  const finish = (bobsBoard) =>
    move(
      at(105n, {
        die: 3,
        boards: [
          [
            [1, 2, 3],
            [1, 2, 3],
            [1, 2],
          ],
          bobsBoard,
        ],
      }),
      alice,
      place(2),
    ).value
  const claim = (state, player) =>
    bones.quoteClaim(at(200n, { ...state, phase: 'RESOLVED' }), { claimId: padAddress(player) })

  it('pays the higher board, counted after the last knock-out', () => {
    expect(finish([[6, 6], [], []])).toMatchObject({
      phase: 'RESOLVED',
      recipients: [bob],
      state: { turn: 1, die: null },
    })
    expect(finish([[], [], [3, 3, 3]]).recipients).toEqual([alice])
  })

  it('splits a draw, with the dust to the first seat', () => {
    const { state, recipients } = finish([[6], [6], [6]])
    expect(recipients).toEqual([alice, bob])
    expect(claim(state, alice).value).toEqual({ recipient: alice, amount: 74n })
    expect(claim(state, bob).value).toEqual({ recipient: bob, amount: 73n })
    expect(claim(state, stranger)).toEqual(rejected('neither player'))
  })

  it('has no claims after a win, after a resignation on level boards, or during play', () => {
    expect(claim(finish(empty).state, alice)).toEqual(rejected('Only a draw'))
    expect(claim({ quitter: 1 }, alice)).toEqual(rejected('Only a draw'))
    expect(bones.quoteClaim(at(105n), { claimId: padAddress(alice) })).toEqual(rejected('Only a draw'))
  })

  it('accepts exactly the legal moves all through any match, and ends on a full board', () => {
    const word = fc.uint8Array({ minLength: 32, maxLength: 32 }).map((bytes) => toHex(bytes))
    const property = fc.property(fc.infiniteStream(fc.noBias(fc.tuple(word, fc.nat(5)))), (luck) => {
      let step = bones.start(unstarted([alice, bob]), { actor: alice }).value
      while (step.phase !== 'RESOLVED') {
        const [randomness, choice] = luck.next().value
        const ctx = at(200n, { ...step.state, phase: step.phase })
        const before = structuredClone(ctx)
        const actor = step.state.players[step.state.turn]
        const legal = bonesLegalMoves(step)
        expect([roll, place(0), place(1), place(2)].filter((tried) => move(ctx, actor, tried).ok)).toEqual(legal)
        step = (
          legal.length > 0 ? move(ctx, actor, legal[choice % legal.length]) : bones.applyRandomness(ctx, randomness)
        ).value
        expect(ctx).toEqual(before)
      }
      const scores = step.state.boards.map(bonesScore)
      expect(step.state.boards.filter((board) => board.flat().length === 9)).toHaveLength(1)
      expect(step.recipients).toEqual([alice, bob].filter((_, seat) => scores[seat] === Math.max(...scores)))
    })
    fc.assert(property, { seed: 1, numRuns: 30 })
  })
})
