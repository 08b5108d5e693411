import { expect, it } from 'vitest'
import { bones } from '../../engine/index.js'
import { defaultPolicy } from './keeperPolicy.js'
import { policyOf } from './policyOf.js'

const games = [
  { engine: bones, keeper: { maxSkips: 5 } },
  { address: '0x02', keeper: { maxSkips: 7 } },
]
const maxSkipsOf = (address, rulesId) =>
  policyOf({ policy: defaultPolicy, games }, { address, rulesId, rulesVersion: 1 }).maxSkips

it("takes a contract's own policy, else that of its rules, else that of all games", () => {
  expect([maxSkipsOf('0x02', 'bones'), maxSkipsOf('0x01', 'bones'), maxSkipsOf('0x01', null)]).toEqual([7, 5, 2])
})
