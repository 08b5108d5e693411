import { numberToHex } from 'viem'
import { expect, it } from 'vitest'
import { accept, reject } from '../../game/gameEngine.js'
import { padAddress } from '../../padAddress.js'
import { judgeLobby } from './judgeLobby.js'

const [first, second, stranger] = [1, 2, 3].map((number) => numberToHex(number, { size: 20 }))
const [enterBy, endBy] = [100n, 200n]

const entered = (participant, timestamp = enterBy, amount = 10n) => ({
  ...{ name: 'Contributed', participant, timestamp, amount },
  ...{ contributionId: 0n, participantIndex: 0n, participantContributions: 1n },
})
const resolved = (mode, winner) => ({ name: 'LobbyResolved', mode, winner, feeParties: [], feeShares: [] })
const both = [entered(first), entered(second)]

function judge(events, timestamp, getClaim) {
  const entries = [{ name: 'LobbyOpened', invitees: [] }, ...events].map((event) => ({ event }))
  const stage = { rulesOf: () => getClaim && { hooks: { getClaim }, build: 'game@1+1' } }
  return judgeLobby(stage, { first, second, entries, enterBy, endBy, timestamp, blockNumber: 1n })
}

it.each([
  ['PENDING', 'nobody has come in the last second', [], enterBy],
  ['BOTH_ABSENT', 'nobody has come after it', [], enterBy + 1n],
  ['CANCELLED', 'it was cancelled, whoever was absent', [entered(first), { name: 'LobbyCancelled' }], endBy + 1n],
  ['SECOND_ABSENT', 'only the first came', [entered(first)], enterBy + 1n],
  ['FIRST_ABSENT', 'a latecomer won', [entered(second), entered(first, 101n), resolved('IMMEDIATE', first)], endBy],
  ['FIRST_WON', 'the first was paid', [...both, resolved('IMMEDIATE', first)], enterBy],
  ['SECOND_WON', 'the second was paid, however late', [...both, resolved('IMMEDIATE', second)], endBy + 1n],
  ['DRAWN', 'a stranger was paid', [...both, resolved('IMMEDIATE', stranger)], endBy],
  ['PENDING', 'it goes on in its last second', both, endBy],
  ['TIMED_OUT', 'it goes on after that', both, endBy + 1n],
])('is %s when %s', (result, _, events, timestamp) => {
  expect(judge(events, timestamp)).toEqual({ results: [result] })
})

// The first has staked 30, and the second 10.
const claimable = [entered(first, enterBy, 30n), entered(second), resolved('CLAIMABLE')]

it.each([
  [undefined, undefined, 'DRAWN'],
  [0n, undefined, 'FIRST_WON'],
  [undefined, 0n, 'SECOND_WON'],
  [31n, 10n, 'DRAWN'],
  [30n, 11n, 'DRAWN'],
  [32n, 10n, 'FIRST_WON'],
  [25n, 15n, 'SECOND_WON'],
])('takes claims of %s and %s, less the stakes, for %s', (ofFirst, ofSecond, result) => {
  function getClaim(_, claimId) {
    const amount = claimId === padAddress(first) ? ofFirst : ofSecond
    return amount === undefined ? reject('No claim.') : accept({ amount })
  }
  expect(judge(claimable, endBy, getClaim)).toEqual({ results: [result], quotedBy: 'game@1+1' })
})

it('leaves a claimable lobby’s winner open with no engine, or with one that throws', () => {
  const broken = () => JSON.parse('')
  for (const getClaim of [undefined, broken]) {
    expect(judge(claimable, endBy, getClaim)).toEqual({ results: ['DRAWN', 'FIRST_WON', 'SECOND_WON'] })
  }
})
