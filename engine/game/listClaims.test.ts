import { expect, it } from 'vitest'
import { bones } from '../games/bones/bones.js'
import { createLedger } from '../ledger/createLedger.js'
import { padAddress } from '../padAddress.js'
import { accept } from './gameEngine.js'
import { listClaims } from './listClaims.js'

const [alice, bob, charity] = ['a1', 'b0', 'cc'].map((byte) => `0x${byte.repeat(20)}`)
const empty = [[], [], []]
const resolved = (quitter) => ({
  lobby: { phase: 'RESOLVED', pot: 150n, feeBps: 200, participantCount: 2 },
  ledger: createLedger([alice, bob].map((participant) => ({ participant, amount: 75n, positionId: '0x' }))),
  state: { players: [alice, bob], quitter, boards: [empty, empty] },
})
const claim = (recipient, amount) => ({ claimId: padAddress(recipient), recipient, amount })

it('lists each claim of a draw once, with or without the recipients', () => {
  const halves = [claim(alice, 74n), claim(bob, 73n)]
  expect(listClaims(bones, resolved(null))).toEqual(halves)
  expect(listClaims(bones, resolved(null), [alice, bob, charity])).toEqual(halves)
})

it('lists none after a win', () => {
  expect(listClaims(bones, resolved(0), [bob])).toEqual([])
})

it('finds a recipient who never entered', () => {
  const paysAll = { quoteClaim: (_, { claimId }) => accept({ recipient: `0x${claimId.slice(-40)}`, amount: 49n }) }
  expect(listClaims(paysAll, resolved(null), [charity])).toEqual([charity, alice, bob].map((one) => claim(one, 49n)))
})
