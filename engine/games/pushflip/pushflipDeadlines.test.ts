import { describe, expect, it } from 'vitest'
import { alice, alpha, bob, dealer, dealt, openTable, RUG } from '../../../test/support/stackedTable.js'
import { pushflip } from './pushflip.js'

const pair = (value) => [alpha(value), alpha(value, 1)]
const statuses = (table) => table.state().seats.map(({ status }) => status)

describe('silence and quitting', () => {
  const waitOf = (table) => table.waits().map(({ kind, actor, dueAt, forfeitAt }) => [kind, actor, dueAt, forfeitAt])

  it('gives each stage its wait', () => {
    expect(waitOf(openTable().begin())).toEqual([['PLAYER_ACTION', dealer, 0n, 1060n]])
    expect(waitOf(dealt([]))).toEqual([['PLAYER_ACTION', alice, 1030n, 1090n]])
    for (const letter of 'HY') expect(waitOf(dealt([]).run(letter))).toEqual([['PLAYER_REVEAL', dealer, 0n, 1060n]])
    expect(waitOf(dealt(pair(1), { turnSeconds: 31 }).run('hh'))).toEqual([['PLAYER_ACTION', alice, 1015n, 0n]])
    expect(waitOf(dealt(pair(1), { turnSeconds: 9 }).run('hh'))).toEqual([['PLAYER_ACTION', alice, 1005n, 0n]])
  })

  it.each([
    ['SKIP', '', 1030n, 'STAYED'],
    ['FORFEIT', '', 1090n, 'QUIT'],
    ['SKIP', 'hh', 1015n, 'BUST'],
  ])('takes a %s after "%s" only past %s', (action, script, deadline, status) => {
    const table = dealt(pair(1)).run(script)
    table.now = deadline
    expect(() => table.call(action)).toThrow('No wait is open')
    table.now += 1n
    table.call(action)
    expect(table.state()).toMatchObject({ since: table.now, turn: 1, seats: [{ status }, { status: 'PLAYING' }] })
  })

  it('forfeits a silent dealer, and never skips it', () => {
    const table = dealt([]).run('H')
    table.now = 1061n
    for (const action of ['SKIP', 'ADVANCE']) expect(() => table.call(action)).toThrow('No wait is open')
    table.call('FORFEIT')
    expect(pushflip.outcome(table.ctx())).toEqual({ ranking: [[alice, bob]], reason: 'DEALER_FORFEITED' })
  })

  it('restarts the clock only for a resignation that passes the turn', () => {
    const table = dealt([], { seatCount: 3 })
    table.now = 1020n
    table.call('RESIGN', bob)
    expect(table.state()).toMatchObject({ since: 1000n, turn: 0 })
    for (const actor of [bob, dealer]) expect(() => table.call('RESIGN', actor)).toThrow('no seat, or has already quit')
    table.call('RESIGN', alice)
    expect(table.state()).toMatchObject({ since: 1020n, turn: 2 })
  })

  it('still has the dealer reveal the card that a quitter was owed', () => {
    const revealed = (letter) => {
      const table = dealt([alpha(9), RUG], { seatCount: 3 }).run(`hs ${letter}`)
      table.call('RESIGN', bob)
      table.reveal()
      return [table.hands(), table.state().next, table.state().turn]
    }
    expect(revealed('H')).toEqual([[[alpha(9)], [RUG], []], null, 2])
    expect(revealed('Y')).toEqual([[[alpha(9)], [], []], RUG, 2])
  })

  it('leaves a quitter out of later deals, and returns the stakes when all have quit', () => {
    const table = dealt([alpha(13), ...pair(1)]).run('hs')
    table.call('RESIGN', alice)
    expect([table.run('hhd').deal([]).state().turn, statuses(table)]).toEqual([1, ['QUIT', 'PLAYING']])
    table.run('H').call('RESIGN', bob)
    expect(table.state()).toMatchObject({ stage: 'RETURNED', turn: null })
  })
})
