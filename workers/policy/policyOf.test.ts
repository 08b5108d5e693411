import { expect, it } from 'vitest'
import { bones } from '../../engine/index.js'
import { defaultPolicy, withDefaults } from './keeperPolicy.js'
import { amountFor, policyOf } from './policyOf.js'

const games = [
  { engine: bones, keeper: { maxSkips: 5 } },
  { address: '0x02', keeper: { maxSkips: 7 } },
]
const maxSkipsOf = (address, rulesId) =>
  policyOf({ policy: defaultPolicy, games }, { address, rulesId, rulesVersion: 1 }).maxSkips

it("takes a contract's own policy, else that of its rules, else that of all games", () => {
  expect([maxSkipsOf('0x02', 'bones'), maxSkipsOf('0x01', 'bones'), maxSkipsOf('0x01', null)]).toEqual([7, 5, 2])
})

it("lays a game's smallest pots over those of all games, token by token", () => {
  const minPots = (own) => {
    const policy = { ...defaultPolicy, minPot: { '0x0a': 5n, default: 2n } }
    const { minPot } = policyOf({ policy, games: [{ address: '0x01', keeper: { minPot: own } }] }, { address: '0x01' })
    return ['0x0a', '0x0b', '0x0c'].map((token) => amountFor(minPot, token))
  }
  expect([undefined, { '0x0b': 9n }, 0n].map(minPots)).toEqual([
    [5n, 2n, 2n],
    [5n, 9n, 2n],
    [0n, 0n, 0n],
  ])
})

it('has no grace period on a local chain, unless it is asked for', () => {
  const grace = (policy, chainId) => withDefaults(policy, chainId).graceSeconds
  expect([grace({}, 8453), grace({}, 31337), grace({ graceSeconds: 7 }, 31337)]).toEqual([120, 0, 7])
})
