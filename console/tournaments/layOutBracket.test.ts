import { expect, it } from 'vitest'
import { layOutBracket, nameOfRound } from './layOutBracket.js'

const entrant = (address) => (address ? { address } : null)
const match = (first, second, advancing) => ({
  first: entrant(first),
  second: entrant(second),
  advancing: entrant(advancing),
  isDecided: advancing !== undefined,
})

it('carries those who have advanced into a round that is not paired yet', () => {
  const matches = [match('a', null, 'a'), match('b', null, 'b'), match('c', 'f'), match('d', 'e', null)]
  const slots = layOutBracket([{ matches }], 3).map((round) => round.map(({ slots }) => slots.map(String).join()))
  expect(slots).toEqual([['a,null', 'd,e', 'b,null', 'c,f'], ['a,null', 'b,undefined'], ['undefined,undefined']])
})

it('puts each match of 64 players beside the two that feed it, in the order of its slots', () => {
  const rounds = layOutBracket([], 6).map((round) => round.map(({ index }) => index))
  expect(rounds.map((round) => new Set(round).size)).toEqual([32, 16, 8, 4, 2, 1])
  for (const [before, round] of rounds.slice(1).entries())
    expect(rounds[before]).toEqual(round.flatMap((index) => [index, 2 * round.length - 1 - index]))
})

it('names the last three rounds', () => {
  const names = [1, 2, 3, 4].map((round) => nameOfRound(round, 4))
  expect(names).toEqual(['Round 1', 'Quarter-finals', 'Semi-finals', 'Final'])
})
