import { expect, it } from 'vitest'
import {
  AIRDROP,
  alice,
  alpha,
  bob,
  carol,
  dealer,
  dealt,
  openTable,
  sponsor,
  stranger,
} from '../../../test/support/stackedTable.js'
import { burnAddress } from './amounts.js'

/** Stakes of 1,000 and 2,001, gifts of 260 and 300, a bounty of 101, two airdrops to alice and a scry by bob. */
function busyTable() {
  const table = openTable({ feeBps: 200, dealerPay: 7n })
  table.enter(alice, 1000n)
  table.enter(bob, 2001n)
  table.enter(carol, 260n, 'TREASURY')
  table.enter(sponsor, 300n, 'TREASURY')
  table.enter(stranger, 101n, 'BOUNTY', 'SCORE_ABOVE', 4)
  return table
    .begin()
    .deal([AIRDROP, AIRDROP + 1, alpha(5)])
    .run('hhs yh')
}

// The pot is 6,913 and the fee 138. After it, the airdrops are 490, the second gift 58, the bounty 98 and the burn 245.

it('pays the winner the prize that the view showed, and each other position less its share of the fee', () => {
  const table = busyTable()
  expect(table.view().prize).toBe(2876n)
  const claims = table.run('s').claims()
  expect(claims).toEqual({ [alice]: 490n, [bob]: 2876n + 98n, [dealer]: 3008n, [sponsor]: 58n, [burnAddress]: 245n })
  expect(table.recipients).toEqual([alice, bob, dealer, sponsor, burnAddress])
  expect(table.view().payouts.map(({ recipient, amount }) => [recipient, amount])).toEqual(Object.entries(claims))
})

it('returns the rest in proportion to the stakes, with the dust to seat 0', () => {
  const table = busyTable()
  for (const player of [alice, bob]) table.call('RESIGN', player)
  const others = { [dealer]: 3008n, [sponsor]: 58n, [stranger]: 98n, [burnAddress]: 245n }
  expect(table.claims()).toEqual({ [alice]: 490n + 959n, [bob]: 1917n, ...others })
})

it("repays stakes and burns whole from a silent dealer's bond, and shares the rest equally", () => {
  const table = busyTable().run('H')
  table.now += 61n
  table.call('FORFEIT')
  const players = { [alice]: 490n + 1000n + 1439n, [bob]: 2001n + 250n + 1439n }
  expect(table.claims()).toEqual({ ...players, [sponsor]: 58n, [stranger]: 98n })
})

it('covers the most that can be burned from the least bond, at the highest fee', () => {
  const table = openTable({ feeBps: 1000 }).begin()
  const triple = (value) => [0, 1, 2].map((suit) => alpha(value, suit))
  for (let deal = 1; deal <= 10; deal++)
    table.deal([...triple(1), ...triple(2)]).run(`yhhch yhhc${deal < 10 ? 'h' : 'H'}`)
  table.now += 61n
  table.call('FORFEIT')
  expect(table.claims()).toEqual({ [alice]: 8550n, [bob]: 8550n })
})

it('gives an address one claim for all its roles, and always names two recipients', () => {
  const table = openTable()
  table.enter(dealer, 250n, 'TREASURY')
  table.enter(alice, 100n, 'BOUNTY', 'COMEBACK')
  expect(table.begin().deal([]).run('ss').claims()).toEqual({ [alice]: 2100n, [dealer]: 2250n })
  expect(dealt([]).run('ss').recipients).toEqual([alice, dealer])
})

const run = [1, 2, 3, 4, 5, 6, 7].map((value) => alpha(value))
const twins = [alpha(9), alpha(9, 1)]

it.each([
  ['SEVEN_CARDS', 0, run, 'hhhhhhhs s', true],
  ['SEVEN_CARDS', 0, run, 'hhhhhhs s', false],
  ['SCORE_ABOVE', 2, run, 'hhs s', true],
  ['SCORE_ABOVE', 3, run, 'hhs s', false],
  ['ONLY_SURVIVOR', 0, twins, 's hhd', true],
  ['ONLY_SURVIVOR', 0, twins, 's s', false],
  ['COMEBACK', 0, twins, 'hhcs s', true],
  ['COMEBACK', 0, [alpha(13), ...twins], 'hs hhcs', false],
])('settles a %s bounty (threshold %i, case %#)', (kind, threshold, cards, script, isEarned) => {
  const table = openTable()
  table.enter(sponsor, 100n, 'BOUNTY', kind, threshold)
  const claims = table.begin().deal(cards).run(script).claims()
  expect([claims[alice], claims[sponsor]]).toEqual(isEarned ? [2100n, undefined] : [2000n, 100n])
})
