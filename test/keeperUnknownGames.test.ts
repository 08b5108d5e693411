import { stringToHex, zeroAddress } from 'viem'
import { afterEach, beforeEach, describe, expect, it } from 'vitest'
import { readStuck } from '../db/readStuck.js'
import { bones } from '../engine/index.js'
import { PROBES_PER_SECOND } from '../workers/plan/createDispatcher.js'
import { TRIES_BEFORE_WARNING } from '../workers/record/restSeconds.js'
import {
  act,
  alice,
  bob,
  callsTo,
  chain,
  DAY,
  database,
  endBackoff,
  expectCalls,
  expectNoMoreThan,
  HOUR,
  keep,
  keeperAddress,
  reasonsOf,
  rpcWith,
  staked,
  startClock,
  stopKeeper,
  until,
  warnings,
} from './keeper/rig.js'
import { bonesConfig, mockArtifact } from './support/chain.js'

let game, lobbies
const allow = (start, cancel) => chain.write(alice, game, mockArtifact('QuietGame').abi, 'allow', [start, cancel])
const stuck = async () => (await readStuck(database.db, 100)).lobbies
const probing = (keeper) => ({
  games: [{ address: game, keeper: { startDelaySeconds: 0, probeSeconds: 1, ...keeper } }],
})

async function quiet() {
  lobbies.push(await staked([alice, bob], { game }))
  return lobbies.at(-1)
}

async function started() {
  const lobbyId = await quiet()
  await allow(true, false)
  await chain.writeHub(alice, 'startLobby', lobbyId, '0x')
  await allow(false, false)
  return lobbyId
}

beforeEach(async () => {
  lobbies = []
  game = await chain.deployMock('QuietGame')
  await chain.writeHub(chain.owner, 'setGame', game, true, zeroAddress)
})

afterEach(async () => {
  await stopKeeper()
  await allow(false, true)
  for (const lobbyId of lobbies) await chain.writeHub(alice, 'cancelLobby', lobbyId, '0x').catch(() => {})
})

describe('probing', () => {
  it('starts, and later cancels, a lobby of a game with no code, as soon as the chain allows', async () => {
    const lobbyId = await quiet()
    await keep(probing({ probe: ['start', 'cancel'] }))
    await expectNoMoreThan(lobbyId, [])
    await allow(true, false)
    await expectCalls(lobbyId, ['startLobby'])
    await allow(true, true)
    await expectCalls(lobbyId, ['startLobby', 'cancelLobby', 'claimRefund', 'claimRefund'])
    expect(warnings).toEqual([])
  })

  it('tries only the calls that the policy names, and only for its game', async () => {
    const [lobbyId, other] = [await started(), await chain.seatBones()]
    const waiting = await quiet()
    await allow(true, true)
    await keep({ ...probing({ probe: ['start'] }), engines: [] })
    await expectCalls(waiting, ['startLobby'])
    await expectNoMoreThan(lobbyId, [])
    expect([await callsTo(waiting), await callsTo(other)]).toEqual([['startLobby'], []])
    await chain.writeHub(alice, 'cancelLobby', other, '0x')
  })

  it('starts rather than cancels, even where the policy names only the cancel', async () => {
    const lobbyId = await quiet()
    await allow(true, true)
    await keep(probing({ probe: ['cancel'], probeSeconds: HOUR }))
    await until(async () => (await callsTo(lobbyId))[0]).toBe('startLobby')
  })

  it("does not use an opener's right to cancel, if the opener is the keeper's key", async () => {
    const lobbyId = await chain.open(keeperAddress, { config: bonesConfig(1000n, 60) })
    await chain.writeHub(bob, 'enterLobby', lobbyId, 1000n, '0x')
    await keep({ policy: { probe: ['cancel'], startDelaySeconds: 0 } })
    await until(() => reasonsOf(lobbyId)).toContain('CancelRefused')
    await expectNoMoreThan(lobbyId, ['openLobby'])
    await stopKeeper()
    await chain.writeHub(keeperAddress, 'cancelLobby', lobbyId, '0x')
  })

  it('probes each lobby once in its interval, whatever happens in it, and only a few in a second', async () => {
    for (let count = 0; count < PROBES_PER_SECOND + 2; count++) await quiet()
    const probes = []
    const rpc = rpcWith((method, params) => {
      const isStart = method === 'eth_estimateGas' && params[0].data.length === 2 + 8 + 3 * 64
      if (isStart) probes.push(BigInt(`0x${params[0].data.slice(10, 74)}`))
    })
    await keep({ ...probing({ probe: ['start'], probeSeconds: HOUR }), rpc })
    await until(() => probes.length).toBe(lobbies.length)
    await chain.writeHub(bob, 'enterLobby', lobbies[0], 1n, '0x')
    await expectNoMoreThan(lobbies[0], [])
    expect(probes.toSorted((a, b) => Number(a - b))).toEqual(lobbies)
  })
})

describe('stuck lobbies', () => {
  it('include a silent match whose game has no liveness, until someone moves', async () => {
    const lobbyId = await started()
    await keep()
    await expectNoMoreThan(lobbyId, [])
    expect(await stuck()).toEqual([])
    await chain.passTime(HOUR)
    const reason = 'Nobody has moved for at least 3600 s. Its game has no liveness view.'
    await until(stuck).toMatchObject([{ lobbyId, kind: 'NO_WAY_ON', held: 2000n, reason }])

    await act(alice, lobbyId, '0x')
    await until(stuck).toMatchObject([{ lobbyId, kind: 'UNCLAIMABLE', reason: expect.stringContaining('for 1960 of') }])
    await chain.writeHub(bob, 'claimWinnings', lobbyId, stringToHex('prize', { size: 32 }), '0x')
    await until(() => database.db.selectFrom('stuckLobbies').selectAll().execute()).toEqual([])
    expect(warnings).toEqual([`Lobby ${lobbyId} is stuck. ${reason}`, expect.stringContaining('No claim is quoted')])
  })

  it('include a match whose only deadline is a forfeit of nobody', async () => {
    const lobbyId = await startClock({ actor: zeroAddress, due: 0 })
    lobbies.push(lobbyId)
    await chain.passTime(HOUR)
    await keep()
    await until(stuck).toMatchObject([{ lobbyId, kind: 'NO_WAY_ON', reason: expect.stringContaining('no deadline') }])
  })

  const hurried = async () => {
    await endBackoff()
    return stuck()
  }

  it('include one that can be neither started nor cancelled after a day', async () => {
    const lobbyId = await quiet()
    await chain.passTime(DAY)
    await keep()
    await until(hurried).toMatchObject([
      { lobbyId, kind: 'REFUSED', reason: expect.stringMatching(/^The start keeps failing: .*Cancel/) },
    ])
    await allow(false, true)
    await until(hurried).toEqual([])
  })

  it('leave out one whose engine names a later time, and it is started then with no backoff', async () => {
    const lobbyId = await quiet()
    const startAt = (await chain.client.getBlock()).timestamp + BigInt(2 * DAY)
    const anything = { decode: () => ({}) }
    const engine = {
      ...bones,
      contracts: [game],
      codecs: { config: anything, state: anything },
      openings: () => ({ startAt }),
    }
    await chain.passTime(DAY)
    await keep({ engines: [engine] })
    const refusals = database.db.selectFrom('duties').select('updatedAt').where('lobbyId', '=', lobbyId)
    const tries = new Set()
    await until(async () => {
      await endBackoff()
      for (const { updatedAt } of await refusals.execute()) tries.add(updatedAt.getTime())
      return tries.size
    }).toBeGreaterThan(TRIES_BEFORE_WARNING + 1)
    await allow(true, false)
    await chain.passTime(DAY)
    await expectCalls(lobbyId, ['startLobby'])
    expect(warnings).toEqual([])
  })
})
