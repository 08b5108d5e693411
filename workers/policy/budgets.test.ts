import fc from 'fast-check'
import { expect, it } from 'vitest'
import { tryCharge } from './budgets.js'

const charges = fc.array(
  fc.record({
    lobbyId: fc.constantFrom('1', '2', '3', '4', '5', '6'),
    game: fc.constantFrom('0x01', '0x02'),
    purse: fc.constantFrom('PAYMENTS', 'SMALL_POTS', 'MOVES'),
    cost: fc.bigInt(1n, 120n),
  }),
  { minLength: 40, maxLength: 80 },
)

it("holds a tournament's own calls and its lobbies' to one budget, and only the lobbies' to theirs", () => {
  const spending = { lobbies: new Map(), tournaments: new Map(), day: [] }
  const charge = { game: '0x01', purse: 'MOVES', lobbyBudget: 10n, gameBudget: 999n }
  const reasons = [
    ['1', '7', 10n],
    [undefined, '7', 15n],
    ['2', '7', 6n],
    ['2', '8', 6n],
  ].map(([lobbyId, id, cost]) =>
    tryCharge(spending, { ...charge, lobbyId, tournament: { id, budget: 30n }, cost }, 999n),
  )
  expect(reasons).toEqual([undefined, undefined, expect.stringContaining('tournamentBudget'), undefined])
})

it('keeps every sum within its budget, and a fifth of the day’s and of each game’s for moves', () => {
  const property = fc.property(charges, (all) => {
    const spending = { lobbies: new Map(), day: [] }
    const paid = all.filter((charge) => !tryCharge(spending, { ...charge, lobbyBudget: 250n, gameBudget: 600n }, 1000n))
    const sum = (counts) => paid.filter(counts).reduce((total, { cost }) => total + cost, 0n)
    expect(sum(() => true)).toBeLessThanOrEqual(1000n)
    expect(paid[0]).toBe(all.find(({ purse, cost }) => purse !== 'SMALL_POTS' || cost <= 60n))
    expect(sum(({ purse }) => purse !== 'MOVES')).toBeLessThanOrEqual(800n)
    expect(sum(({ purse }) => purse === 'SMALL_POTS')).toBeLessThanOrEqual(100n)
    expect(sum(({ game }) => game === '0x01')).toBeLessThanOrEqual(600n)
    expect(sum(({ game, purse }) => game === '0x01' && purse !== 'MOVES')).toBeLessThanOrEqual(480n)
    expect(sum(({ lobbyId }) => lobbyId === '1')).toBeLessThanOrEqual(250n)
  })
  fc.assert(property, { seed: 5 })
})
