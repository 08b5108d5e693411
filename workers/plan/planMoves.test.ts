import fc from 'fast-check'
import { zeroAddress } from 'viem'
import { describe, expect, it } from 'vitest'
import { defaultPolicy } from '../policy/keeperPolicy.js'
import { resumedAt } from './chainTime.js'
import { planMoves } from './planMoves.js'

const player = `0x${'a'.repeat(40)}`
const wait = { actor: player, subject: '0x01', dueAt: 100n, forfeitAt: 200n }
const header = {
  id: 7n,
  stateDigest: `0x${'c'.repeat(48)}`,
  step: 3,
  pot: 5n,
  participantCount: 2,
  openedAt: 0n,
  changedAt: 50n,
}
const liveLobby = ({ policy, phase = 'WAITING_PLAYER_ACTION', ...rest } = {}) => ({
  lobby: { ...header, phase },
  policy: { ...defaultPolicy, graceSeconds: 0, ...policy },
  waits: [wait],
  promised: {},
  requestId: null,
  ...rest,
})
const plan = (head, next, live = liveLobby(), since = 0n) =>
  planMoves(live, { head, next, resumedAt: since }, new Map())
const kindsOf = ({ duties }) => duties.flatMap(({ task, left }) => (left ? [] : task.actions.map(({ kind }) => kind)))

describe('planMoves', () => {
  it('keeps one record for a duty that was first a guess, and another once the forfeit is due', () => {
    const [[guess], [shown], [forfeit]] = [plan(100n, 101n), plan(101n, 101n), plan(201n, 201n)].map(
      ({ duties }) => duties,
    )
    expect([guess.isGuess, shown.isGuess, guess.id === shown.id, shown.id === forfeit.id]).toEqual([
      true,
      false,
      true,
      false,
    ])
    expect(forfeit.why).toBe(`${player} had not moved by the forfeit deadline of 1970-01-01T00:03:20Z.`)
  })

  it('with a grace period, sends nothing by the clock, nor until that long after a halt', () => {
    const live = liveLobby({ policy: { graceSeconds: 60 } })
    expect(plan(100n, 900n, live).duties).toEqual([])
    expect([959n, 960n].map((head) => kindsOf(plan(head, head, live, 900n)))).toEqual([[], ['forfeit', 'skip']])
  })

  it('delivers randomness in a grace period, and holds back the cancel', () => {
    const live = liveLobby({ policy: { graceSeconds: 60 }, phase: 'WAITING_RANDOMNESS', waits: [], requestId: 1n })
    expect([9000n, 9060n].map((head) => kindsOf(plan(head, head, live, 9000n)))).toEqual([
      ['deliver'],
      ['deliver', 'cancel'],
    ])
  })

  it.each([
    [{}, ['forfeit', 'skip']],
    [{ minPot: { [player]: 9n } }, ['forfeit', 'skip']],
    [{ minPot: 1n }, []],
  ])('under %o gives a free match %j, from the purse of small pots', (policy, kinds) => {
    const live = liveLobby({ policy })
    const moves = plan(201n, 201n, { ...live, lobby: { ...live.lobby, pot: 0n } })
    expect([kindsOf(moves), moves.duties[0].task.purse]).toEqual([kinds, 'SMALL_POTS'])
  })

  describe("in a tournament's empty lobby", () => {
    const tied = (tie, phase = 'WAITING_FOR_PLAYERS', policy = { minPot: 9n }) => ({
      ...liveLobby({ policy, requestId: 1n, tie: { tournamentId: 4n, awaitsResult: true, ...tie } }),
      ...(phase !== 'WAITING_PLAYER_ACTION' && { waits: [] }),
      lobby: { ...header, phase, pot: 0n },
    })

    it("forfeits whatever the minPot, at the tournament's cost", () => {
      const moves = plan(201n, 201n, tied({}, 'WAITING_PLAYER_ACTION'))
      expect(kindsOf(moves)).toEqual(['forfeit', 'skip'])
      expect(moves.duties[0].task).toMatchObject({ purse: 'MOVES', tournamentId: '4' })
    })

    it('starts with no delay, but neither for a latecomer nor once the match has timed out', () => {
      const kinds = [[50n, 99n], [99n], [100n, 99n]].map(([at, startBy]) => kindsOf(plan(at, at, tied({ startBy }))))
      expect(kinds).toEqual([['start'], [], []])
    })

    it('cancels one that never started only once its result is recorded', () => {
      const [before, after] = [true, false].map((awaitsResult) => plan(86_500n, 86_500n, tied({ awaitsResult })))
      expect([kindsOf(before), before.nextAt, kindsOf(after)]).toEqual([[], 90_100n, ['cancel']])
    })
  })

  it('never asks to be looked at again later than its answer changes', () => {
    const time = fc.oneof(fc.bigInt(0n, 300n), fc.bigInt(3500n, 3800n), fc.bigInt(86_300n, 86_600n))
    const lobbies = fc.record({
      phase: fc.constantFrom('WAITING_FOR_PLAYERS', 'WAITING_RANDOMNESS', 'IN_PROGRESS'),
      waits: fc.array(fc.record({ actor: fc.constantFrom(player, zeroAddress), dueAt: time, forfeitAt: time }), {
        maxLength: 2,
      }),
      promised: fc.record({ startAt: time, cancelAt: time }, { requiredKeys: [] }),
      requestId: fc.constantFrom(null, 1n),
      policy: fc.record({ graceSeconds: fc.constantFrom(0, 60), probe: fc.subarray(['start', 'cancel']) }),
    })
    const property = fc.property(lobbies, time, time, time, (fields, now, later, since) => {
      const [{ nextAt, ...first }, { nextAt: _, ...second }] = [now, later].map((at) =>
        plan(at, at, liveLobby(fields), since),
      )
      if (later > now && (nextAt === undefined || later < nextAt)) expect(second).toEqual(first)
    })
    fc.assert(property, { seed: 5, numRuns: 5000 })
  })
})

describe('resumedAt', () => {
  const look = (head, second) => ({ head, seenAt: new Date(second * 1000) })
  const last = { ...look(1000n, 0), resumedAt: 5n }

  it.each([
    ['an ordinary block', last, look(1060n, 60), 5n],
    ['a halt', last, look(1061n, 61), 1061n],
    ['a jump of the clock', last, look(5000n, 1), 5000n],
    ['a halt that is filled with backdated blocks', last, look(1002n, 600), 1600n],
    ['a jump within that gap', { ...look(1002n, 600), resumedAt: 1600n }, look(1100n, 601), 1600n],
    ['a first start', undefined, look(1000n, 0), 1000n],
  ])('after %s', (_, before, now, expected) => {
    expect(resumedAt(before, now, 60)).toBe(expected)
  })
})
