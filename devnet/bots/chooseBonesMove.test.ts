import { expect, it } from 'vitest'
import { chooseBonesMove } from './chooseBonesMove.js'

const empty = [[], [], []]
const holding = (die, own, facing) => ({ turn: 1, die, boards: [facing, own] })

it('rolls when it has no die', () => {
  expect(chooseBonesMove(holding(null, empty, empty))).toEqual({ kind: 'ROLL' })
})

it.each([
  ['the emptiest column, when nothing matches', [[1], [2], []], empty, 2],
  ['its own pair over a single knock-out', [[], [5], []], [[5], [], []], 1],
  ['a double knock-out over its own pair', [[], [5], []], [[], [], [5, 5]], 2],
  ['no full column, however tempting', [[5, 5, 1], [1], [1, 2]], [[5, 5], [], []], 1],
])('picks %s', (_, own, facing, column) => {
  expect(chooseBonesMove(holding(5, own, facing))).toEqual({ kind: 'PLACE', column })
})

it('gives up a better score when it seeks a knock-out', () => {
  expect(chooseBonesMove(holding(5, [[5, 5], [], []], [[], [], [5]]), { seeksKnockOut: true }).column).toBe(2)
})
