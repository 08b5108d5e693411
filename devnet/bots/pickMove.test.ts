import { zeroHash } from 'viem'
import { expect, it } from 'vitest'
import { pickMove } from './pickMove.js'

function picksFrom(moves) {
  const engine = { legalMoves: () => moves, isUndo: (move) => move === 'undo' }
  return Array.from({ length: 400 }, (_, step) => pickMove(engine, { lobby: { step } }, { seat: 0, secret: zeroHash }))
}

it('comes to play every legal move, and the same one again at the same step', () => {
  expect(new Set(picksFrom([0, 1, 2, 3]))).toEqual(new Set([0, 1, 2, 3]))
  expect(picksFrom([0, 1, 2, 3])).toEqual(picksFrom([0, 1, 2, 3]))
})

it('takes about one move in four back', () => {
  const undone = picksFrom(['confirm', 'undo']).filter((move) => move === 'undo')
  expect(undone.length / 400).toBeCloseTo(0.25, 1)
})

it('plays an undo that is all it has, and nothing when it has none', () => {
  expect(new Set(picksFrom(['undo']))).toEqual(new Set(['undo']))
  expect(new Set(picksFrom([]))).toEqual(new Set([undefined]))
})
