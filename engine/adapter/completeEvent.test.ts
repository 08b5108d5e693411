import { zeroAddress } from 'viem'
import { describe, expect, it } from 'vitest'
import { decodeHubEvent } from '../log/decodeHubEvent.js'
import { encodeHubEvent } from '../log/encodeHubEvent.js'
import { foldMatch } from '../replay/replayEvent.js'
import { completeEvent } from './completeEvent.js'
import { hubGaps } from './hubGaps.js'
import { normaliseEvent } from './normaliseEvent.js'

const [alice, bob] = ['a', 'b'].map((digit) => `0x${digit.repeat(40)}`)
const stamp = { seq: 0n, digest: `0x${'00'.repeat(24)}`, timestamp: 5n }
const opened = { name: 'LobbyOpened', game: alice, token: bob, opener: alice, feeBps: 1000n, config: '0xAB' }
const entry = (participant, amount) => ({ name: 'Contributed', participant, amount })
const step = (phase) => ({ name: 'ActionCommitted', actor: alice, actionData: '0x', phase })
const staked = [opened, entry(alice, 10), entry(bob, 20n), entry(`0x${'A'.repeat(40)}`, 70n)]

/** The last of these events of one lobby, completed. */
function complete(events, gaps = hubGaps) {
  let match, event
  for (const given of events) {
    event = completeEvent(normaliseEvent({ lobbyId: 0, ...given }), { match, gaps, stamp })
    expect(decodeHubEvent(encodeHubEvent(event))).toEqual(event)
    match = foldMatch(match, { position: 1n, blockNumber: 1n, transactionHash: '0x', event })
  }
  return event
}

describe('an adapted event', () => {
  it('gets its running totals', () => {
    const totals = { contributionId: 2n, cumulativePot: 100n, participantIndex: 0n, participantStake: 80n }
    expect(complete(staked)).toMatchObject({ ...totals, participant: alice, participantContributions: 2n })
    expect(complete([...staked, step('IN_PROGRESS'), step('RESOLVED')]).step).toBe(2)
    const refund = [
      { name: 'LobbyCancelled', actor: bob },
      { name: 'RefundClaimed', participant: alice },
    ]
    expect(complete([...staked, ...refund])).toMatchObject({ amount: 80n, remaining: 20n })
  })

  it("keeps the hub's own figures, for the replay to check", () => {
    expect(complete([opened, { ...entry(alice, 10n), cumulativePot: 11n }]).cumulativePot).toBe(11n)
  })

  it('is settled by its winner, or else by its recipients', () => {
    const gaps = hubGaps.filter((gap) => gap !== 'recipients')
    const settle = (recipients, more) =>
      complete([...staked, { ...step('RESOLVED'), recipients }, { name: 'LobbyResolved', ...more }], gaps)
    expect(settle([bob])).toMatchObject({ mode: 'IMMEDIATE', winner: bob, fee: 10n, distributable: 90n })
    expect(settle([alice, bob], { fee: 1n })).toMatchObject({
      mode: 'CLAIMABLE',
      winner: zeroAddress,
      distributable: 99n,
    })
    expect(settle([], { winner: alice })).toMatchObject({ mode: 'IMMEDIATE', winner: alice })
  })

  const resolved = [...staked, step('RESOLVED'), { name: 'LobbyResolved' }]
  const claim = { name: 'WinningsClaimed', claimId: `0x${'00'.repeat(32)}`, recipient: bob, amount: 91n }
  it.each([
    [[{ name: 'Opened' }], '"Opened" is not the name of an event'],
    [[{ ...opened, host: alice }], 'LobbyOpened has no field host'],
    [[{ ...opened, config: '0xabc' }], 'LobbyOpened.config is "0xabc", and must be of type bytes'],
    [[{ ...opened, invitees: [alice, 'bob'] }], 'must be of type address[]'],
    [[{ ...opened, lobbyId: 2n ** 63n }], 'must be a whole number below 2^63'],
    [[{ ...opened, token: undefined }], 'LobbyOpened.token is missing'],
    [[opened, entry(alice, -1n)], 'Contributed.amount is -1'],
    [[opened, step(4)], 'ActionCommitted.phase is 4, and must be one of WAITING_FOR_PLAYERS'],
    [[opened, { ...step('IN_PROGRESS'), step: 2 }], 'ActionCommitted.step is 2 where 1 is due'],
    [[opened, opened], 'lobby 0 has been opened already'],
    [[entry(alice, 1n)], 'lobby 0 was never opened'],
    [[...staked, { name: 'LobbyResolved' }], 'LobbyResolved cannot follow, as lobby 0 is in WAITING_FOR_PLAYERS'],
    [[...resolved, entry(bob, 1n)], 'Contributed cannot follow'],
    [[...resolved, claim], 'WinningsClaimed pays out more than its lobby holds'],
  ])('is refused, with its cause (%#)', (events, message) => {
    expect(() => complete(events)).toThrow(message)
  })

  it('may leave out only what its hub is said to lack', () => {
    expect(() => complete([opened], ['lobbyKey'])).toThrow(
      'LobbyOpened.gameState is missing. Give it, or say what the hub `lacks`',
    )
  })
})
