import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { defaultPolicy } from '../policy/keeperPolicy.js'
import { planTournament } from './planTournament.js'

const STALLED_AT = 50n + 7n * 86_400n + 200n
const terms = {
  id: 3n,
  token: '0x01',
  pool: 40n,
  size: 4,
  minPlayers: 3,
  playerCount: 4,
  closesAt: 50n,
  progressAt: 50n,
}
const lobby = (change) => ({
  id: 9n,
  phase: 'WAITING_FOR_PLAYERS',
  enterBy: 100n,
  endBy: 200n,
  bothCame: false,
  ...change,
})
const kept = ({ policy, lobbies = [], entrants = [], drawPhase = null, ...change } = {}) => ({
  tournament: { ...terms, showUpSeconds: 100, matchSeconds: 100, status: 'PLAYING', ...change },
  contract: '0x02',
  policy: { ...defaultPolicy, graceSeconds: 0, ...policy },
  drawPhase,
  matches: lobbies.map((one, index) => ({ round: 1, index, attempts: 0, lobby: one && lobby(one) })),
  entrants,
})
const plan = (fields, head, resumedAt = 0n) => planTournament(kept(fields), { head, next: head, resumedAt })
const sent = (...args) =>
  plan(...args).duties.flatMap(({ task, left }) => (left ? [] : task.actions.map(({ kind }) => kind).join(' or ')))

describe('planTournament', () => {
  it.each([
    ['starts a full one', { status: 'OPEN' }, 0n, 'startTournament', false],
    ['starts one with enough players at its close', { status: 'OPEN', playerCount: 3 }, 50n, 'startTournament', false],
    ['calls off one with too few', { status: 'OPEN', playerCount: 2 }, 50n, 'callOff', true],
    ['seeds after the draw', { status: 'DRAWING', drawPhase: 'RESOLVED' }, 0n, 'seedPlayers', false],
    ['calls off after a cancelled draw', { status: 'DRAWING', drawPhase: 'CANCELLED' }, 0n, 'callOff', true],
    ['opens a match', { lobbies: [undefined] }, 0n, 'openMatch', false],
    ['records a win', { lobbies: [{ phase: 'RESOLVED', bothCame: true }] }, 0n, 'recordResult', false],
    ['records a cancel', { lobbies: [{ phase: 'CANCELLED' }] }, 0n, 'recordResult', false],
    ['records a walkover', { lobbies: [{}] }, 101n, 'recordResult', true],
    ["records a latecomer's win as a walkover", { lobbies: [{ phase: 'RESOLVED' }] }, 101n, 'recordResult', true],
    ['records a time-out', { lobbies: [{ phase: 'IN_PROGRESS', bothCame: true }] }, 201n, 'recordResult', true],
  ])('%s from its very second, and after a halt only if it blames nobody', (_, fields, from, kind, isHeld) => {
    expect(sent(fields, from)).toEqual([kind])
    if (from > 0n) expect(plan(fields, from - 1n)).toEqual({ duties: [], nextAt: from })
    const withGrace = { ...fields, policy: { graceSeconds: 60 } }
    expect([sent(withGrace, 959n, 900n), sent(withGrace, 960n, 900n)]).toEqual([isHeld ? [] : [kind], [kind]])
  })

  it('calls off a stalled one only as the fallback of every step that is owed', () => {
    const fields = { lobbies: [undefined, {}] }
    expect(sent(fields, STALLED_AT - 1n)).toEqual(['openMatch', 'recordResult'])
    expect(sent(fields, STALLED_AT)).toEqual(['openMatch or recordResult or callOff'])
    expect(sent({ ...fields, policy: { graceSeconds: 60 } }, STALLED_AT, STALLED_AT)).toEqual(['openMatch'])
    expect(sent({ status: 'DRAWING', drawPhase: 'WAITING_RANDOMNESS' }, STALLED_AT)).toEqual([])
  })

  const entrants = [
    { player: '0x0a', award: 30n, paidTo: null, outInRound: null, isHome: false },
    { player: '0x0b', award: 9n, paidTo: null, outInRound: 2, isHome: false },
    { player: '0x0c', award: 1n, paidTo: '0x0c', outInRound: 1, isHome: true },
  ]

  it('sends a loser home at once, and pays at the end what is worth paying', () => {
    const playing = entrants.map((entrant) => ({ ...entrant, award: 0n }))
    expect(plan({ entrants: playing }, 0n).duties.map(({ id }) => id)).toEqual(['tournament-3-sendHome-0x0b'])
    const policy = { minClaim: 10n, minPot: 99n }
    expect(sent({ status: 'FINISHED', entrants, policy }, 0n)).toEqual(['payPlayer', 'sendHome', 'sendHome'])
  })

  it("leaves all of one below its token's minPool, and serves a token that has none", () => {
    const counts = [41n, 40n, { '0x01': 41n }, { '0x99': 41n }].map(
      (minPool) => sent({ status: 'FINISHED', entrants, policy: { minPool } }, 0n).length,
    )
    expect(counts).toEqual([0, 4, 0, 4])
    expect(sent({ status: 'OPEN', pool: 0n, policy: { minPool: { '0x99': 41n } } }, 0n)).toEqual(['startTournament'])
  })

  it('never asks to be looked at again later than its answer changes', () => {
    const time = fc.oneof(fc.bigInt(0n, 300n), fc.bigInt(STALLED_AT - 100n, STALLED_AT + 100n))
    const phase = fc.constantFrom('WAITING_FOR_PLAYERS', 'RESOLVED', 'CANCELLED')
    const tournaments = fc.record({
      status: fc.constantFrom('OPEN', 'DRAWING', 'PLAYING'),
      playerCount: fc.integer({ min: 2, max: 4 }),
      drawPhase: phase,
      lobbies: fc.array(fc.option(fc.record({ phase, bothCame: fc.boolean() }), { nil: undefined }), { maxLength: 2 }),
      policy: fc.record({ graceSeconds: fc.constantFrom(0, 60) }),
    })
    const property = fc.property(tournaments, time, time, time, (fields, now, later, since) => {
      const [first, second] = [now, later].map((at) => plan(fields, at, since))
      if (later > now && (first.nextAt === undefined || later < first.nextAt))
        expect(second.duties).toEqual(first.duties)
    })
    fc.assert(property, { seed: 5, numRuns: 3000 })
  })
})
