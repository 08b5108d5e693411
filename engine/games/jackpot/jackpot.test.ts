import { concat, encodeAbiParameters, encodePacked, keccak256, maxUint256, parseAbiParameters, toHex } from 'viem'
import { describe, expect, it, vi } from 'vitest'
import { createLedger } from '../../ledger/createLedger.js'
import { padAddress } from '../../padAddress.js'
import { drawTicket } from './drawTicket.js'
import { jackpot } from './jackpot.js'

const [alice, bob, admin, stranger, token] = [0xa1, 0xb0, 0xad, 4, 5].map((n) => toHex(n, { size: 20 }))
const config = { opensAt: 200n, closesAt: 300n, minimumStake: 2n, admin }
const state = { since: 100n, ticket: 0n, winner: null }
const word = (value) => toHex(value, { size: 32 })
const rejected = (reason) => ({ ok: false, reason: expect.stringContaining(reason) })

/** It has no ledger, so that whatever needs one throws. */
const at = (timestamp, lobby = {}) => ({
  timestamp,
  config,
  state,
  lobby: { phase: 'WAITING_FOR_PLAYERS', token, pot: 9n, participantCount: 2, contributionCount: 3, ...lobby },
})

function drawing(entries) {
  let pot = 0n
  const records = entries.map(([participant, amount], contributionId) => {
    pot += amount
    return { contributionId, participant, amount, positionId: padAddress(participant), cumulativePot: pot }
  })
  const lobby = { phase: 'WAITING_RANDOMNESS', pot, contributionCount: entries.length }
  return { ...at(400n, lobby), ledger: createLedger(records) }
}

describe('the window', () => {
  const open = (change) => jackpot.open({ ...at(100n), config: { ...config, ...change } }, { opener: stranger })

  it('is keyed by the token and the whole config', () => {
    const types = parseAbiParameters('address, uint64, uint64, uint256, address')
    expect(open({}).value).toEqual({
      key: keccak256(encodeAbiParameters(types, [token, 200n, 300n, 2n, admin])),
      state,
    })
  })

  it.each([
    [{ opensAt: 295n, minimumStake: 1n }, true],
    [{ opensAt: 296n }, false],
    [{ opensAt: 400n }, false],
    [{ opensAt: 0n, closesAt: 101n }, true],
    [{ opensAt: 0n, closesAt: 100n }, false],
    [{ closesAt: 31_536_100n }, true],
    [{ closesAt: 31_536_101n }, false],
    [{ minimumStake: 0n }, false],
  ])('answers an opening with %o with %s', (change, ok) => {
    expect(open(change).ok).toBe(ok)
  })

  it('takes any stake from the minimum that fits the pot, while it is open', () => {
    const enter = (now, stake, lobby) => jackpot.enter(at(now, lobby), { entrant: alice, stake })
    expect([199n, 200n, 299n, 300n].map((now) => enter(now, 2n).ok)).toEqual([false, true, true, false])
    expect(enter(250n, maxUint256 - 9n).value).toEqual({ positionId: padAddress(alice), state })
    expect(enter(250n, maxUint256 - 8n)).toEqual(rejected('overflow'))
    expect(enter(250n, 1n)).toEqual(rejected('at least 2'))
    expect(enter(250n, 2n, { phase: 'CANCELLED' })).toEqual(rejected('CANCELLED'))
  })

  it('is followed by a draw if two have entered, and else by a cancel', () => {
    const start = (ctx) => jackpot.start(ctx, { actor: stranger })
    const lonely = at(300n, { participantCount: 1 })
    expect(start(at(299n))).toEqual(rejected('open until 300'))
    expect(start(lonely)).toEqual(rejected('2 entrants'))
    expect(start(at(300n)).value).toMatchObject({ phase: 'WAITING_RANDOMNESS', state: { since: 300n } })
    expect([at(0n), lonely].map(jackpot.openings)).toEqual([{ startAt: 300n }, { cancelAt: 300n }])
  })

  it.each([
    [admin, 100n, {}, true],
    [admin, 299n, {}, true],
    [admin, 300n, {}, false],
    [stranger, 299n, { participantCount: 1 }, false],
    [stranger, 300n, { participantCount: 1 }, true],
    [stranger, 999_999n, {}, false],
    [admin, 3699n, { phase: 'WAITING_RANDOMNESS' }, false],
    [stranger, 3700n, { phase: 'WAITING_RANDOMNESS' }, true],
    [admin, 999_999n, { phase: 'RESOLVED' }, false],
  ])('answers a cancel by %s at %s in %j with %s', (actor, now, lobby, allowed) => {
    expect(jackpot.canCancel(at(now, lobby), { actor })).toBe(allowed)
  })
})

describe('the draw', () => {
  it('gives each unit staked one ticket', () => {
    const ctx = drawing([alice, bob, alice].map((one, index) => [one, [2n, 3n, 2n][index]]))
    const winners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((n) => jackpot.applyRandomness(ctx, word(n)).value.recipients)
    expect(winners).toEqual([alice, alice, bob, bob, bob, alice, alice, alice])
    expect(jackpot.applyRandomness(ctx, word(11)).value.state).toEqual({ since: 400n, ticket: 4n, winner: bob })
  })

  it('hashes again a word that would favour the low tickets', () => {
    // 2^256 mod 10 is 6, so the top six words are over.
    expect(drawTicket(word(maxUint256 - 6n), 10n)).toBe(9n)
    expect(drawTicket(word(maxUint256 - 5n), 10n)).toBe(BigInt(keccak256(word(maxUint256 - 5n))) % 10n)
    expect(drawTicket(word(maxUint256), 16n)).toBe(15n)
    // Half of all words are over for this pot, and some need several hashes.
    const pot = 2n ** 255n + 1n
    for (let n = 0n; n < 20n; n++) {
      const over = word(pot + n)
      expect(drawTicket(over, pot)).toBe(drawTicket(keccak256(over), pot))
    }
  })

  it('reads at most 15 of 10,000 entries', () => {
    const entrant = (index) => toHex(index + 1, { size: 20 })
    const ctx = drawing(Array.from({ length: 10_000 }, (_, index) => [entrant(index), 2n]))
    const reads = vi.spyOn(ctx.ledger, 'getContribution')
    for (const ticket of [0, 1, 2, 9999, 10_000, 19_999]) {
      reads.mockClear()
      expect(jackpot.applyRandomness(ctx, word(ticket)).value.recipients).toEqual([entrant(ticket >> 1)])
      expect(reads.mock.calls.length).toBeLessThanOrEqual(15)
    }
  })

  it('is refused in another phase, for an empty pot, and with a ledger that lacks the entries', () => {
    expect(jackpot.applyRandomness(at(400n), word(1))).toEqual(rejected('WAITING_FOR_PLAYERS'))
    expect(jackpot.applyRandomness(drawing([]), word(1))).toEqual(rejected('empty pot'))
    const partial = { ...drawing([[alice, 5n]]), ledger: createLedger() }
    expect(jackpot.applyRandomness(partial, word(1))).toEqual(rejected('no holder'))
  })
})

it('has a view and an outcome that need no ledger', () => {
  const drawn = { ...at(400n, { phase: 'RESOLVED' }), state: { since: 400n, ticket: 0n, winner: bob } }
  const live = [at(199n), at(200n), at(300n), at(300n, { phase: 'WAITING_RANDOMNESS' })]
  const views = [...live, drawn, at(250n, { phase: 'CANCELLED' })].map((ctx) => jackpot.view(ctx, { seat: null }))
  expect(views.map(({ stage }) => stage)).toEqual(['UPCOMING', 'OPEN', 'CLOSED', 'DRAWING', 'DRAWN', 'CANCELLED'])
  expect(views[1]).toMatchObject({ pot: 9n, entrantCount: 2, entryCount: 3, ticket: null, winner: null })
  expect(views[4]).toMatchObject({ ticket: 0n, winner: bob })
  expect([live[3], drawn].map(jackpot.outcome)).toEqual([undefined, { ranking: [[bob]], reason: 'DRAWN' }])
})

it('reads and writes its exact bytes, and no others', () => {
  const { codecs } = jackpot
  const [drawn, packed] = [
    { since: 400n, ticket: maxUint256 - 1n, winner: bob },
    encodePacked(['uint64', 'uint256', 'address'], [400n, maxUint256 - 1n, bob]),
  ]
  const configData = concat([200, 300, 2, 0xad].map(word))
  expect([codecs.state.encode(drawn), codecs.config.encode(config)]).toEqual([packed, configData])
  expect([codecs.state.decode(packed), codecs.config.decode(configData)]).toEqual([drawn, config])
  expect(() => codecs.state.decode(`${packed}00`)).toThrow('60 bytes')
  for (const stray of [
    [2n ** 64n, 300, 2, 3],
    [200, 2n ** 64n, 2, 3],
    [200, 300, 2, 2n ** 160n],
    [200, 300, 2],
  ]) {
    expect(() => codecs.config.decode(concat(stray.map(word)))).toThrow('128 bytes')
  }
  expect(() => codecs.move.decode('0x')).toThrow('no moves')
})
