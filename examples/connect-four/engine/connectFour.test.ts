import { createLedger, padAddress, type StepOutcome, type Verdict } from 'potkeeper/engine'
import { type Address, zeroAddress, zeroHash } from 'viem'
import { expect, it } from 'vitest'
import { emptyBoard } from './board.js'
import type { Move, State } from './codecs.js'
import { connectFour } from './connectFour.js'
import type { Context } from './steps.js'

// The conformance suite shows that the engine and the contract agree. These tests say what they should agree on.

const [red, yellow]: [Address, Address] = [`0x${'aa'.repeat(20)}`, `0x${'bb'.repeat(20)}`]
const drop = (column: number): Move => ({ kind: 'DROP', column })

/** Red's first turn, which began at 100 and lasts 10 seconds. */
function firstTurn(undo: boolean): Context {
  const opening = { id: 1n, key: zeroHash, opener: red, token: zeroAddress, config: '0x', gameState: '0x' } as const
  const stakes = { pot: 150n, feeBps: 200, participantCount: 2, contributionCount: 2 }
  return {
    lobby: { ...opening, ...stakes, step: 2, phase: 'WAITING_PLAYER_ACTION' },
    ledger: createLedger(),
    chainId: 1,
    hub: zeroAddress,
    blockNumber: 1n,
    timestamp: 105n,
    config: { stake: 75n, turnSeconds: 10, undo },
    state: { players: [red, yellow], since: 100n, turn: 0, tentative: null, quitter: null, board: emptyBoard },
  }
}

function after(ctx: Context, verdict: Verdict<StepOutcome<State>>): Context {
  if (!verdict.ok) throw new Error(verdict.reason)
  return { ...ctx, lobby: { ...ctx.lobby, phase: verdict.value.phase }, state: verdict.value.state }
}

const play = (ctx: Context, move: Move): Context =>
  after(ctx, connectFour.applyMove(ctx, { actor: ctx.state.turn === 0 ? red : yellow, move }))
const skip = (ctx: Context): Context =>
  after(ctx, connectFour.applyLiveness?.(ctx, { action: 'SKIP', subject: zeroHash, actor: yellow }) ?? expect.fail())
const playColumns = (columns: string): Context => Array.from(columns, Number).map(drop).reduce(play, firstTurn(false))

it.each([
  ['up', '3434343'],
  ['across', '3344556'],
  ['on a rising diagonal', '01123223363'],
  ['on a falling diagonal', '65543443303'],
])('gives the match to four %s', (_, columns) => {
  expect(connectFour.outcome(playColumns(columns))).toEqual({ ranking: [[red], [yellow]], reason: 'FOUR_IN_A_LINE' })
})

it('splits the pot of a full board, with the odd unit to red', () => {
  const ctx = playColumns('010101101010232323323232454545545454666666')
  const claim = (player: Address) => connectFour.quoteClaim(ctx, { claimId: padAddress(player), data: '0x' })
  expect(connectFour.outcome(ctx)).toEqual({ ranking: [[red, yellow]], reason: 'BOARD_FULL' })
  expect([red, yellow].map(claim)).toMatchObject([{ value: { amount: 74n } }, { value: { amount: 73n } }])
})

it('takes a drop back without a trace, and restarts the clock only when one is confirmed', () => {
  const dropped = play(firstTurn(true), drop(3))
  expect(dropped.state).toEqual({ ...firstTurn(true).state, tentative: 3 })
  expect(play(dropped, { kind: 'UNDO' }).state).toEqual(firstTurn(true).state)
  expect(play(dropped, { kind: 'CONFIRM' }).state).toEqual(play(firstTurn(false), drop(3)).state)
  expect(play(dropped, { kind: 'CONFIRM' }).state).toMatchObject({ turn: 1, since: 105n })
})

it('has no undo in a classic match', () => {
  expect(() => play(playColumns('3'), { kind: 'UNDO' })).toThrow('no drop to UNDO')
})

it('skips by dropping, and then by confirming', () => {
  const dropped = skip({ ...firstTurn(true), timestamp: 111n })
  expect(dropped.state).toMatchObject({ tentative: 0, since: 100n })
  expect(skip(dropped).state).toMatchObject({ turn: 1, since: 111n, board: emptyBoard.with(0, [0]) })
})
