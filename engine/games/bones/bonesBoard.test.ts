import { expect, it } from 'vitest'
import { bonesScore, knockOut, openColumns } from './bonesBoard.js'

it.each([
  [[[], [], []], 0],
  [[[1, 2, 3], [], []], 6],
  [[[4, 1, 4], [6], []], 23],
  [[[5], [5], [5]], 15],
  [[[], [], [6, 6, 6]], 54],
])('scores %j as %i', (board, score) => {
  expect(bonesScore(board)).toBe(score)
})

it('knocks a face out of one column only, and closes up the rest in order', () => {
  expect(knockOut([[2], [2, 5, 2], []], 1, 2)).toEqual([[2], [5], []])
  expect(knockOut([[6, 2, 1], [], []], 0, 2)).toEqual([[6, 1], [], []])
})

it('finds the columns with room', () => {
  expect(openColumns([[1, 1], [1, 2, 3], []])).toEqual([0, 2])
})
