import { expect, it } from 'vitest'
import { standingsOf, statusOf } from './bracket.js'

const pair = { first: '0xa', second: '0xb', isDecided: true, lobbyId: null }

it.each([
  ['WON', pair, 'FIRST_WON'],
  ['WON', pair, 'SECOND_WON'],
  ['WALKOVER', pair, 'SECOND_ABSENT'],
  ['BETTER_SEED', pair, 'DRAWN'],
  ['BETTER_SEED', pair, 'CANCELLED'],
  ['BETTER_SEED', pair, 'TIMED_OUT'],
  ['WAITING', { ...pair, isDecided: false }, 'DRAWN'],
  ['BYE', { ...pair, first: null }, undefined],
  ['EMPTY', { ...pair, first: null, second: null }, undefined],
])('calls a match %s', (status, match, result) => {
  expect(statusOf(match, result && { result })).toBe(status)
})

it('ranks a live tournament by who is still in, the round, turning up and the seed', () => {
  const outs = [
    [1, true],
    [1, false],
    [2, true],
    [null, false],
    [null, false],
  ]
  const entrants = outs.map(([outInRound, wasAbsent], seed) => ({
    seed,
    entry: 4 - seed,
    place: null,
    outInRound,
    wasAbsent,
  }))
  expect(standingsOf(entrants.toReversed()).map(({ seed }) => seed)).toEqual([3, 4, 2, 1, 0])
})
