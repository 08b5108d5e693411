import { decodeFunctionData } from 'viem'
import { describe, expect, it } from 'vitest'
import { createLedger, pvpHubAbi, rps } from '../../../engine/index.js'
import { devKey } from '../../devKeys.js'
import { decideMatchCall } from './decideMatchCall.js'
import { fixturesFor } from './fixtures.js'
import { dawdleSeconds, showUpSecondsAfter } from './pace.js'

const [first, second, hub] = ['1', '2', '3'].map((digit) => `0x${digit.repeat(40)}`)
const bots = [first, second].map((address) => ({ address, secretFor: () => devKey(address) }))
const config = { requiredStake: 0n, windowSeconds: 20, winsNeeded: 1 }
const OPENED_AT = 1000n

/** Who calls what in the last match of round 1, unless `at` says otherwise. A `step` puts it in play. */
function decide({ entered = [], waited = 0, uptime = 0, step, committed = [], mishap, ...at }) {
  const { round = 1, index = 3, showUpSeconds = 20, ours = bots } = at
  const ledger = createLedger()
  for (const [contributionId, participant] of entered.entries())
    ledger.append({ contributionId, participant, amount: 0n, contributedAt: OPENED_AT })
  const timestamp = OPENED_AT + BigInt(waited)
  const commitments = [first, second].map((player) => (committed.includes(player) ? devKey(player) : null))
  const state = { ...rps.open({ config, timestamp }).value.state, players: [first, second], round: 1, commitments }
  const lobby = { id: 7n, step: step ?? 0, phase: step ? 'WAITING_PLAYER_ACTION' : 'WAITING_FOR_PLAYERS' }
  const match = {
    fixture: { engine: rps, mishap },
    tournament: { round, matchCount: 4, showUpSeconds },
    match: { index, openedAt: OPENED_AT, players: [first, second] },
    bots: ours,
  }
  const call = decideMatchCall(match, { lobby, ledger, config, state, timestamp, hub, chainId: 1 }, uptime)
  return call && [call.by.address, decodeFunctionData({ abi: pvpHubAbi, data: call.data }).functionName]
}

describe('a bot in a tournament’s lobby', () => {
  it('enters, and leaves the start to the keeper', () => {
    expect(decide({})).toEqual([first, 'enterLobby'])
    expect(decide({ entered: [first] })).toEqual([second, 'enterLobby'])
    expect(decide({ entered: [first, second], waited: 15 })).toBeUndefined()
  })

  it('dawdles once `dev` has run for a while, and does not come late', () => {
    const later = { uptime: 800, showUpSeconds: 200 }
    expect(decide({ ...later, waited: 49 })).toBeUndefined()
    expect(decide({ ...later, waited: 50 })).toEqual([first, 'enterLobby'])
    expect(decide({ ...later, waited: 99, entered: [first] })).toBeUndefined()
    expect(decide({ ...later, waited: 200, entered: [first] })).toEqual([second, 'enterLobby'])
    expect(decide({ ...later, waited: 201, entered: [first] })).toBeUndefined()
  })

  it('stays away from one match of the first round, unless the walkover would be long in coming', () => {
    const awaited = { mishap: 'staysAway', entered: [first] }
    expect(decide(awaited)).toBeUndefined()
    for (const other of [{ index: 2 }, { round: 2 }, { showUpSeconds: 121 }])
      expect(decide({ ...awaited, ...other })).toEqual([second, 'enterLobby'])
  })

  it('leaves a match only once it has begun, while its opponent plays on', () => {
    const owing = { mishap: 'leaves', committed: [first] }
    expect(decide({ ...owing, step: 2 })).toEqual([second, 'submitLobbyAction'])
    expect(decide({ ...owing, step: 3 })).toBeUndefined()
    expect(decide({ ...owing, step: 3, mishap: undefined })).toEqual([second, 'submitLobbyAction'])
    expect(decide({ mishap: 'leaves', step: 3 })).toEqual([first, 'submitLobbyAction'])
  })

  it('plays a stranger, and never for them', () => {
    const ours = [bots[1]]
    expect(decide({ ours })).toEqual([second, 'enterLobby'])
    expect(decide({ ours, step: 2, committed: [second] })).toBeUndefined()
  })
})

it('keeps the time to show up within the contract’s limits, and the bots well within that time', () => {
  const uptimes = [0, 60, 3600, 86_400, 365 * 86_400]
  expect(uptimes.map(showUpSecondsAfter)).toEqual([20, 20, 900, 21_600, 43_200])
  expect(uptimes.map((uptime) => dawdleSeconds(20, uptime))).toEqual([0, 7, 10, 10, 10])
})

it('has fixtures with byes whose games alternate, and none of a game that the config replaces', () => {
  const namesOf = (games) => fixturesFor(games).map(({ game, size }) => `${game} ${size}`)
  expect(namesOf([{ name: 'rps' }])).toEqual(['rps 6', 'bones 3', 'rps 5', 'bones 5'])
  expect(namesOf([{ name: 'rps', contract: 'Mine.sol' }])).toEqual(['bones 3', 'bones 5'])
})
