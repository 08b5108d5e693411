import { describe, expect, it } from 'vitest'
import { other, token } from '../../test/dealer/tables.js'
import { clashes } from './errands.js'
import { planStakes } from './planStakes.js'
import { whyNoRoom } from './whyNoRoom.js'
import { withoutSecrets } from './withoutSecrets.js'

describe('planStakes', () => {
  const [small, large, shallow] = [
    { stake: 1n, isReady: true },
    { stake: 5n, isReady: true },
    { stake: 2n, isReady: false },
  ]

  it.each([
    ['approves exactly what waits', 0n, [small, large, shallow], { approve: 8n }],
    ['posts only what is deep enough', 8n, [small, large, shallow], { join: [small, large] }],
    ['posts what is covered before it approves more', 1n, [large, small], { join: [small] }],
    ['lowers an allowance that is too high', 6n, [large], { approve: 5n }],
    ['takes back what is left over', 6n, [], { approve: 0n }],
    ['waits for depth', 2n, [shallow], { join: [] }],
  ])('%s', (_, allowance, waiting, plan) => {
    expect(planStakes(allowance, waiting)).toEqual(plan)
  })
})

it('has no room past maxTables, or without the gas money or the tokens', () => {
  const [agent, wanted] = [
    { policy: { maxTables: 2, lowBalance: 10n }, mostGas: 3n },
    { token, stake: 5n },
  ]
  expect(whyNoRoom(agent, wanted, [wanted], { gas: 22n, gasPrice: 2n, tokens: 5n })).toBeUndefined()
  expect(whyNoRoom(agent, wanted, [wanted], { gas: 21n, gasPrice: 2n, tokens: 5n })).toMatch(/see 2 tables through/)
  expect(whyNoRoom(agent, wanted, [wanted, wanted])).toMatch(/maxTables of 2/)
  expect(whyNoRoom(agent, wanted, [], { gas: 9n, gasPrice: 0n, tokens: 5n })).toMatch(/lowBalance/)
  expect(whyNoRoom(agent, wanted, [], { gas: 10n, gasPrice: 0n, tokens: 4n })).toMatch(/does not have 5/)
})

it("keeps apart two calls of one table, and an approval from its token's stakes", () => {
  const [approval, join] = [
    { kind: 'APPROVE', token },
    { kind: 'JOIN', token, lobbyId: '1' },
  ]
  const others = [
    approval,
    { ...approval, token: other },
    join,
    { ...join, lobbyId: '2' },
    { kind: 'REVEAL', lobbyId: '1' },
  ]
  expect(others.map((one) => clashes(approval, one))).toEqual([true, false, true, true, false])
  expect(others.map((one) => clashes(join, one))).toEqual([true, false, true, false, true])
})

it('drops words of call data from an error, and keeps addresses', () => {
  const word = 2n ** 250n + 12345n
  expect(withoutSecrets(new Error(`${token} sent 0x${word.toString(16)} and ${word}`))).toBe(`${token} sent … and …`)
})
