import { zeroAddress } from 'viem'
import { describe, expect, it } from 'vitest'
import { devKey } from '../devnet/devKeys.js'
import { bones, encodeLivenessAction } from '../engine/index.js'
import {
  act,
  alice,
  bob,
  cancel,
  cancelled,
  carol,
  chain,
  DAY,
  dutiesOf,
  expectCalls,
  expectEachTurn,
  expectNoMoreThan,
  FORFEIT,
  games,
  HOUR,
  keep,
  phaseOf,
  reasonsOf,
  resolve,
  rpcWith,
  sentTo,
  staked,
  startClock,
  TURN,
  until,
  warnings,
} from './keeper/rig.js'
import { mockArtifact } from './support/chain.js'

describe('waits', () => {
  it('skips each player of an abandoned match twice, then waits for the forfeit and so pays the other', async () => {
    const lobbyId = await chain.seatBones({ turnSeconds: TURN })
    await chain.writeHub(alice, 'startLobby', lobbyId, '0x')
    const before = await Promise.all([alice, bob].map((player) => chain.balanceOf(player)))
    await keep()
    const calls = ['deliver']
    await expectCalls(lobbyId, calls)
    for (const turn of [['SKIP', 'deliver'], ['SKIP'], ['SKIP', 'deliver'], ['SKIP']]) {
      calls.push(...turn)
      await chain.passTime(TURN + 1)
      await expectCalls(lobbyId, calls)
    }
    await chain.passTime(TURN + 1)
    await expectNoMoreThan(lobbyId, calls)
    await chain.passTime(2 * TURN)
    await expectCalls(lobbyId, [...calls, 'FORFEIT'])

    const named = (await sentTo(lobbyId)).flatMap(({ subject }) => (subject ? `0x${subject.slice(26)}` : []))
    const [loser, winner] = named[0] === alice ? [alice, bob] : [bob, alice]
    expect(named).toEqual([loser, loser, winner, winner, loser])
    expect((await chain.balanceOf(winner)) - before[winner === alice ? 0 : 1]).toBe(1960n)
    expect(warnings).toEqual([])
  })

  it("counts a third party's skip with a zero subject, and starts again after the player's own move", async () => {
    const lobbyId = await startClock()
    await chain.passTime(TURN + 1)
    await act(carol, lobbyId, encodeLivenessAction('SKIP'))
    await keep()
    await expectEachTurn(lobbyId, ['SKIP'])
    await chain.passTime(TURN + 1)
    await expectNoMoreThan(lobbyId, ['SKIP'])

    await act(bob, lobbyId, '0x')
    await expectEachTurn(lobbyId, ['SKIP', 'SKIP'], ['SKIP'])
    await chain.passTime(TURN + 1)
    await expectNoMoreThan(lobbyId, ['SKIP', 'SKIP', 'SKIP'])
    await chain.passTime(FORFEIT)
    await expectCalls(lobbyId, ['SKIP', 'SKIP', 'SKIP', 'FORFEIT'])
  })

  it.each([0, 3])('skips %i times if that is its setting', async (maxSkips) => {
    const lobbyId = await startClock()
    await keep({ policy: { maxSkips, startDelaySeconds: 10 } })
    const skips = Array(maxSkips).fill('SKIP')
    await expectEachTurn(lobbyId, skips)
    await chain.passTime(TURN + 1)
    await expectNoMoreThan(lobbyId, skips)
    await chain.passTime(FORFEIT)
    await expectCalls(lobbyId, [...skips, 'FORFEIT'])
  })

  it('keeps skipping a wait that has no forfeit', async () => {
    const lobbyId = await startClock({ forfeit: 0 })
    await keep()
    await expectEachTurn(lobbyId, ['SKIP', 'SKIP', 'SKIP', 'SKIP'])
    await act(bob, lobbyId, '0x')
    await cancel(lobbyId)
  })

  it('advances a wait that nobody owes', async () => {
    const lobbyId = await startClock({ actor: zeroAddress, forfeit: 0 })
    await keep()
    await expectEachTurn(lobbyId, ['ADVANCE'])
    expect(await phaseOf(lobbyId)).toBe('RESOLVED')
  })

  it('keeps a game whose liveness view returns two plain values', async () => {
    const lobbyId = await startClock({ game: games.plain })
    await keep()
    await expectEachTurn(lobbyId, ['SKIP', 'SKIP'])
    await chain.passTime(FORFEIT + 1)
    await expectCalls(lobbyId, ['SKIP', 'SKIP', 'FORFEIT'])
  })

  it('spends no gas on a player who moves after the skip was planned', async () => {
    const lobbyId = await startClock()
    await chain.passTime(TURN + 1)
    let move
    const rpc = rpcWith((method, params) => {
      if (method !== 'eth_estimateGas' || !params[0].data.includes(encodeLivenessAction('SKIP').slice(2, 10))) return
      move ??= act(bob, lobbyId, '0x')
      return move.then(() => chain.rpc.request(method, params))
    })
    await keep({ rpc })
    await until(() => dutiesOf(lobbyId)).toMatchObject([{ kind: 'skip', status: 'REFUSED', gasUsed: 0n }])
    await expectNoMoreThan(lobbyId, [])
    await cancel(lobbyId)
  })

  it('skips on a chain that mines only on transactions, where no block shows the deadline', async () => {
    await keep({ policy: { maxSkips: 1 } })
    await expectNoMoreThan(-1n, [])
    const lobbyId = await startClock({ due: 5 })
    const head = await chain.client.getBlockNumber()
    await expectCalls(lobbyId, ['SKIP'])
    expect(await chain.client.getBlockNumber()).toBe(head + 1n)
    await cancel(lobbyId)
  })

  it('keeps the other lobbies, and still forfeits, when the provider fails a count of skips', async () => {
    const [failing, other] = [await startClock({ game: games.plain }), await startClock()]
    const fail = (method, params) =>
      method === 'eth_call' && params[0].to === games.plain ? Promise.reject(new Error('No answer')) : undefined
    await keep({ rpc: rpcWith(fail) })
    await expectEachTurn(failing, ['SKIP'])
    await expectCalls(other, ['SKIP'])
    await expectEachTurn(other, ['SKIP'], ['SKIP'])
    await expectNoMoreThan(failing, ['SKIP'])
    await chain.passTime(FORFEIT + 1)
    await expectCalls(failing, ['SKIP', 'FORFEIT'])
    await expectCalls(other, ['SKIP', 'SKIP', 'FORFEIT'])
    expect(warnings).toEqual([expect.stringContaining(games.plain)])
  })
})

describe('payments', () => {
  const balances = () => Promise.all([alice, bob, carol].map((player) => chain.balanceOf(player)))
  const gainsSince = async (before) => (await balances()).map((balance, index) => balance - before[index])

  it('pays every winner of a claimable lobby', async () => {
    const lobbyId = await staked([alice, bob, carol])
    await keep()
    await expectNoMoreThan(lobbyId, [])
    const before = await balances()
    await resolve(lobbyId, [])
    await expectCalls(lobbyId, Array(3).fill('claimWinnings'))
    expect(await gainsSince(before)).toEqual([980n, 980n, 980n])
  })

  it('refunds every participant once, and not one who has refunded themselves', async () => {
    const lobbyId = await cancelled([alice, bob, bob, carol])
    const before = await balances()
    await chain.writeHub(carol, 'claimRefund', lobbyId, carol)
    await keep()
    await expectCalls(lobbyId, ['claimRefund', 'claimRefund'])
    await expectNoMoreThan(lobbyId, ['claimRefund', 'claimRefund'])
    expect(await gainsSince(before)).toEqual([1000n, 2000n, 1000n])
  })

  it("spends nothing on a blacklisted winner's parked payout, and sends it once it can", async () => {
    const token = await chain.deployMock('BlacklistToken')
    const list = (listed) =>
      chain.write(alice, token, mockArtifact('BlacklistToken').abi, 'setBlacklisted', [bob, listed])
    await chain.writeHub(chain.owner, 'setToken', token, true)
    await chain.equip(alice, token)
    const lobbyId = await staked([alice], { stakeToken: token })
    await list(true)
    await resolve(lobbyId, [bob])
    await keep()
    await until(() => dutiesOf(lobbyId)).toMatchObject([{ kind: 'payout', status: 'REFUSED', gasUsed: 0n }])
    await expectNoMoreThan(lobbyId, [])
    await list(false)
    await expectCalls(lobbyId, ['claimPayout'])
    expect(await chain.balanceOf(bob, token)).toBe(980n)
  })
})

describe('starts, randomness and cancels', () => {
  const resign = (lobbyId) => act(alice, lobbyId, encodeLivenessAction('RESIGN'))

  it('starts a full lobby after the delay, and delivers its randomness', async () => {
    const lobbyId = await chain.seatBones()
    await keep({ policy: { startDelaySeconds: TURN } })
    await expectNoMoreThan(lobbyId, [])
    await chain.passTime(TURN)
    await expectCalls(lobbyId, ['startLobby', 'deliver'])
    expect(await phaseOf(lobbyId)).toBe('WAITING_PLAYER_ACTION')
    await resign(lobbyId)
  })

  const fail = () => {
    throw new Error('A broken engine')
  }
  it.each([
    ['its engine', [bones]],
    ['no engine', []],
    ['an engine that throws', [{ ...bones, openings: fail }]],
  ])('after a day, with %s, starts a full lobby and cancels and refunds an unfilled one', async (_, engines) => {
    const [full, unfilled] = [await chain.seatBones(), await chain.seatBones({ seats: [carol] })]
    const before = await chain.balanceOf(carol)
    await chain.passTime(DAY)
    await keep({ engines })
    await expectCalls(full, ['startLobby', 'deliver'])
    await expectCalls(unfilled, ['cancelLobby', 'claimRefund'])
    expect(await chain.balanceOf(carol)).toBe(before + 1000n)
    await chain.passTime(181)
    await expectCalls(full, ['startLobby', 'deliver', 'FORFEIT'])
  })

  it('delivers randomness that is an hour late, rather than cancel', async () => {
    const lobbyId = await chain.seatBones()
    await chain.writeHub(alice, 'startLobby', lobbyId, '0x')
    await chain.passTime(HOUR)
    await keep()
    await expectCalls(lobbyId, ['deliver'])
    await resign(lobbyId)
  })

  it('without the randomness key, warns once as it starts, and cancels after an hour', async () => {
    await keep({ randomnessSecret: devKey('another secret') })
    await until(() => warnings).toEqual([expect.stringContaining('RANDOMNESS_KEY')])
    const lobbyId = await chain.seatBones()
    await chain.writeHub(alice, 'startLobby', lobbyId, '0x')
    await until(() => reasonsOf(lobbyId)).toContain('does not hold the key')
    await chain.passTime(HOUR)
    await expectCalls(lobbyId, ['cancelLobby', 'claimRefund', 'claimRefund'])
    expect(warnings).toHaveLength(1)
  })

  it('cancels a match with no deadline after a silent day, but not one whose deadline is still to come', async () => {
    const [endless, slow] = [await startClock({ due: 0, forfeit: 0 }), await startClock({ due: 0, forfeit: 2 * DAY })]
    await keep()
    await chain.passTime(DAY - HOUR)
    await expectNoMoreThan(endless, [])
    await chain.passTime(HOUR)
    await expectCalls(endless, ['cancelLobby', 'claimRefund', 'claimRefund'])
    await chain.passTime(DAY + 1)
    await expectCalls(slow, ['FORFEIT'])
  })
})
