import { describe, expect, it } from 'vitest'
import { decideEntries, needsAnother } from './decideEntries.js'

const bots = ['a', 'b', 'c', 'd'].map((address) => ({ address }))
const entrants = (names, isHome = false) => [...names].map((player) => ({ player, isHome }))
const open = (names = '') => ({ status: 'OPEN', size: 4, closesAt: 100n, entrants: entrants(names) })
const playing = (matchCount, names = 'wxyz') => ({ status: 'PLAYING', matchCount, entrants: entrants(names) })
const joiners = (tournament, earlier = [], now = 0n) =>
  decideEntries(tournament, [...earlier, tournament], bots, now)
    .map(({ address }) => address)
    .join('')

describe('needsAnother', () => {
  it.each([
    [[], true],
    [['OPEN'], false],
    [['PLAYING', 'DRAWING'], false],
    [['FINISHED', 'PLAYING'], true],
    [['CALLED_OFF'], true],
  ])('after %j is %s', (statuses, expected) => {
    expect(needsAnother(statuses.map((status) => ({ status })))).toBe(expected)
  })
})

describe('decideEntries', () => {
  it('fills the first tournament at once', () => {
    expect(joiners(open())).toBe('abcd')
  })

  it('keeps the last place free until the one before has reached its final', () => {
    expect(joiners(open(), [playing(2)])).toBe('abc')
    expect(joiners(open('abc'), [playing(2)])).toBe('')
    expect(joiners(open('abc'), [playing(1)])).toBe('d')
    expect(joiners(open('abc'), [{ ...playing(2), status: 'CALLED_OFF' }])).toBe('d')
  })

  it('leaves out a bot whose profile is not home yet', () => {
    const finished = { status: 'FINISHED', entrants: [...entrants('b'), ...entrants('acd', true)] }
    expect(joiners(open(), [finished])).toBe('acd')
  })

  it('takes only the places that strangers have left', () => {
    expect(joiners(open('axy'))).toBe('b')
    expect(joiners(open('wxyz'), [playing(2, 'stuv')])).toBe('')
  })

  it('joins nothing whose entry has closed', () => {
    expect(joiners(open(), [], 99n)).toBe('abcd')
    expect(joiners(open(), [], 100n)).toBe('')
    expect(joiners({ ...open(), status: 'CALLED_OFF' })).toBe('')
  })
})
