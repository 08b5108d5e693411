import { expect, it } from 'vitest'
import {
  bountyKinds,
  burnAddress,
  cardsRevealed,
  describeCard,
  listClaims,
  pushflip,
  pushflipStages,
  splitPot,
} from '../../engine/index.js'
import { createMatches } from '../../testing/play/createMatches.js'
import { contextAt, historyOf } from '../../testing/play/position.js'
import { suiteOf } from '../conformance/suiteOf.mjs'

const MATCHES = 240
const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0n)
const count = (state, holds) => state.seats.filter(holds).length

/** The rules that show between two states. */
function* rulesBetween(before, after) {
  yield after.stage
  if (count(after, ({ status }) => status === 'QUIT') > count(before, ({ status }) => status === 'QUIT'))
    yield `a quit in ${before.stage}`
  if (after.stage === 'DEALER_FORFEITED') yield `the dealer's forfeit in ${before.stage}`
  if (after.stage === 'RETURNED') yield after.deal === 10 ? 'ten rollovers' : 'an early return'
  if (cardsRevealed(after) === 44) yield 'the longest deal'
  if (before.turn === null || after.deal !== before.deal) return
  const [was, is] = [before.seats[before.turn], after.seats[before.turn]]
  const [drawn, stolen] = is.hand.slice(was.hand.length).map(describeCard)
  if (is.airdropped > was.airdropped) yield 'an airdrop'
  else if (drawn?.kind === 'AIRDROP' && was.airdropped > 0) yield 'a dry treasury'
  if (drawn?.kind === 'RUG_PULL' && after.discards.length > before.discards.length) yield 'a rug pull'
  if (stolen) yield after.stage === 'BUST' ? 'a fatal theft' : 'a theft'
  if (drawn?.kind === 'VAMPIRE' && !stolen && is.hand.length === 10) yield 'no room to steal'
  if (drawn && before.next !== null) yield 'a scried draw'
  if (is.hasTakenSecondChance) yield 'a second chance'
}

/** Holds a resolved match's claims to the hub's ledger, and not to what the state says was staked. */
function checkMoney(match) {
  const { lobby, records, recipients } = match
  const ctx = contextAt(match)
  const { config, state } = ctx
  const claims = listClaims(pushflip, ctx, recipients)
  const paidTo = (address) => claims.find(({ recipient }) => recipient === address)?.amount ?? 0n
  const staked = (holds) =>
    sum(
      records
        .filter(({ participant, positionId }) => holds(Number(positionId), participant))
        .map(({ amount }) => amount),
    )
  const sponsored = (address) => staked((position, by) => by === address && position >= 0x200 && position < 0x400)
  const isForfeit = state.stage === 'DEALER_FORFEITED'

  expect(sum(claims.map(({ amount }) => amount)) + splitPot(lobby.pot, lobby.feeBps).fee).toBe(staked(() => true))
  expect(claims.map(({ recipient }) => recipient)).toEqual(recipients)
  expect(recipients.length).toBeGreaterThan(1)

  // Beyond what its role is owed, an address gets at most what it sponsored.
  const burned = (staked((position) => position === 0x400) * BigInt(10_000 - lobby.feeBps)) / 10_000n
  const owed = new Map(
    isForfeit
      ? []
      : [
          [config.dealer, staked((position) => position === 0x100) + config.dealerPay],
          [burnAddress, burned],
        ],
  )
  const players = state.seats.map(({ player }) => player)
  for (const address of [config.dealer, burnAddress, ...recipients].filter((one) => !players.includes(one))) {
    const extra = paidTo(address) - (owed.get(address) ?? 0n)
    expect(extra).toBeGreaterThanOrEqual(0n)
    expect(extra).toBeLessThanOrEqual(sponsored(address))
  }
  for (const player of isForfeit ? players : []) {
    expect(paidTo(player)).toBeGreaterThanOrEqual(staked((_, by) => by === player) - sponsored(player))
  }
}

it("shares out every pot exactly, returns the bond whole, and costs no player anything on the dealer's forfeit", () => {
  const matches = createMatches({ ...suiteOf(pushflip, {}), seed: 'money' })
  const reached = new Set()
  for (let index = 0; index < MATCHES; index++) {
    const match = matches.play(index)
    expect(['RESOLVED', 'CANCELLED']).toContain(match.lobby.phase)
    const states = historyOf(match)
      .slice(1)
      .map((position) => contextAt(position).state)
    for (const [at, state] of states.slice(1).entries())
      for (const rule of rulesBetween(states[at], state)) reached.add(rule)
    if (match.lobby.phase === 'CANCELLED') {
      reached.add(`a cancel in ${states.at(-1).stage}`)
      continue
    }
    checkMoney(match)
    const { bounties, winner } = pushflip.view(contextAt(match), { seat: null })
    for (const { kind, isEarned } of winner === null ? [] : bounties)
      reached.add(`${kind} ${isEarned ? 'earned' : 'missed'}`)
  }

  const dealers = ['SEED', 'DECK', 'DRAW', 'SCRY']
  const wanted = [
    ...pushflipStages,
    ...[...dealers, 'TURN', 'BUST'].map((stage) => `a quit in ${stage}`),
    ...dealers.map((stage) => `the dealer's forfeit in ${stage}`),
    ...bountyKinds.flatMap((kind) => [`${kind} earned`, `${kind} missed`]),
    ...['a cancel in SEATING', 'a cancel in ENTROPY', 'ten rollovers', 'an early return', 'the longest deal'],
    ...['an airdrop', 'a dry treasury', 'a rug pull', 'a theft', 'a fatal theft', 'no room to steal'],
    ...['a scried draw', 'a second chance'],
  ]
  expect(wanted.filter((rule) => !reached.has(rule))).toEqual([])
})
