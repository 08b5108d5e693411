import { pad, toHex, zeroAddress, zeroHash } from 'viem'
import { describe, expect, it } from 'vitest'
import { encodeLivenessAction } from '../liveness.js'
import { foldLobby } from './foldLobby.js'

const [alice, bob, game, token, provider, developer, reserve, operator, team] = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) =>
  toHex(n, { size: 20 }),
)
const digestOf = (index) => toHex(index, { size: 24 })

/** Event `i` is at position `i`, block `100 + i` and time `1000 + i`. Headers are frozen: the fold must copy them. */
function fold(...events) {
  let folded
  for (const [index, fields] of events.entries()) {
    const position = BigInt(index)
    const event = { lobbyId: 7n, seq: position, digest: digestOf(index), timestamp: 1000n + position, ...fields }
    const entry = { position, blockNumber: 100n + position, transactionHash: pad(toHex(index)), event }
    folded = foldLobby(Object.freeze(folded?.header), entry)
  }
  return folded
}

const opened = {
  name: 'LobbyOpened',
  game,
  token,
  opener: alice,
  operator,
  provider,
  feeBps: 200,
  lobbyKey: zeroHash,
  config: '0xc0',
  openData: '0x',
  gameState: '0x00',
  invitees: [],
}
const entered = (participant, contributionId, participantIndex, own) => ({
  name: 'Contributed',
  contributionId,
  participant,
  amount: 500n,
  positionId: zeroHash,
  cumulativePot: 500n * (contributionId + 1n),
  participantIndex,
  participantStake: 500n * own,
  participantContributions: own,
  gameState: '0x01',
})
const acted = (step, phase, fields) => ({
  name: 'ActionCommitted',
  step,
  phase,
  gameState: '0x02',
  recipients: [],
  actor: bob,
  actionData: '0x',
  ...fields,
})
const resolved = (mode, winner) => ({
  name: 'LobbyResolved',
  mode,
  winner,
  fee: 20n,
  distributable: 980n,
  feeParties: [developer, reserve, operator, team],
  feeShares: [8n, 6n, 4n, 2n],
})
const full = [opened, entered(alice, 0n, 0n, 1n), entered(bob, 1n, 1n, 1n)]
const ended = [...full, acted(1, 'RESOLVED')]

describe('foldLobby', () => {
  it('opens an empty lobby', () => {
    const { header, rows } = fold(opened)
    expect(header).toMatchObject({
      id: 7n,
      game,
      token,
      opener: alice,
      operator,
      provider,
      feeBps: 200,
      config: '0xc0',
    })
    expect(header).toMatchObject({ phase: 'WAITING_FOR_PLAYERS', mode: 'NONE', step: 0, pot: 0n, held: 0n })
    expect(header).toMatchObject({ openedBlock: 100n, openedAt: 1000n, inviteOnly: false })
    expect(rows).toEqual({ invitees: [] })
  })

  it('lists an invitee once, however often they were named', () => {
    const { header, rows } = fold({ ...opened, invitees: [bob, alice, bob] })
    expect(header.inviteOnly).toBe(true)
    expect(rows.invitees.map(({ address }) => address)).toEqual([bob, alice])
  })

  it('refuses an event of a lobby that was never opened', () => {
    expect(() => fold(full[1])).toThrow('Lobby 7 has a Contributed at position 0, and was never opened.')
  })

  it('counts a second entry as a contribution, and not as a participant', () => {
    const { header, rows } = fold(...full, entered(alice, 2n, 0n, 2n))
    expect(header).toMatchObject({
      pot: 1500n,
      held: 1500n,
      participantCount: 2,
      contributionCount: 3,
      step: 0,
      gameState: '0x01',
    })
    expect(rows.contribution).toMatchObject({
      contributionId: 2,
      amount: 500n,
      cumulativePot: 1500n,
      contributedAt: 1003n,
    })
    expect(rows.participant).toMatchObject({ index: 0, address: alice, totalStake: 1000n, contributionCount: 2 })
  })

  it('tells a start, an action and a liveness action apart', () => {
    const skip = { actionData: encodeLivenessAction('SKIP') }
    const stepOf = (...steps) => fold(...full, ...steps).rows.step
    const start = acted(1, 'IN_PROGRESS', skip)
    expect(stepOf(start)).toMatchObject({ step: 1, kind: 'START', actor: bob, livenessAction: null })
    expect(stepOf(start, acted(2, 'IN_PROGRESS'))).toMatchObject({ step: 2, kind: 'ACTION', livenessAction: null })
    expect(stepOf(start, acted(2, 'IN_PROGRESS', skip))).toMatchObject({ kind: 'ACTION', livenessAction: 'SKIP' })
  })

  it('moves the position for a randomness request, and the state only for its answer', () => {
    const asked = [...full, acted(1, 'WAITING_RANDOMNESS'), { name: 'RandomnessRequested', step: 1, requestId: 3n }]
    const request = fold(...asked)
    expect(request.header).toMatchObject({
      position: 4n,
      blockNumber: 104n,
      changedAt: 1003n,
      stateDigest: digestOf(3),
    })
    expect(request.rows.randomnessRequest).toMatchObject({ step: 1, requestId: 3n, requestedAt: 1004n })

    const randomness = pad('0x2a')
    const answer = fold(...asked, {
      name: 'RandomnessFulfilled',
      step: 2,
      phase: 'IN_PROGRESS',
      gameState: '0x03',
      recipients: [],
      randomness,
    })
    expect(answer.header).toMatchObject({
      step: 2,
      phase: 'IN_PROGRESS',
      gameState: '0x03',
      changedAt: 1005n,
      stateDigest: digestOf(5),
    })
    expect(answer.rows.step).toMatchObject({ kind: 'RANDOMNESS', actor: null, data: randomness })
  })

  it('holds nothing once a winner is paid, and gives each party its share of the fee', () => {
    const { header, rows } = fold(...ended, resolved('IMMEDIATE', bob))
    expect(header).toMatchObject({ phase: 'RESOLVED', mode: 'IMMEDIATE', pot: 1000n, held: 0n })
    expect(rows.settlement).toMatchObject({
      winner: bob,
      fee: 20n,
      distributable: 980n,
      developer,
      reserve,
      operator,
      team,
    })
    expect(rows.settlement).toMatchObject({ developerFee: 8n, reserveFee: 6n, operatorFee: 4n, teamFee: 2n })
  })

  it('holds a parked payout until it is claimed', () => {
    const parked = [...ended, resolved('IMMEDIATE', bob), { name: 'PayoutDeferred', winner: bob, amount: 980n }]
    expect(fold(...parked).header.held).toBe(980n)
    expect(fold(...parked, { name: 'PayoutClaimed', winner: bob, amount: 980n })).toMatchObject({
      header: { held: 0n },
      rows: { claim: { claimId: null, recipient: bob, amount: 980n } },
    })
  })

  it('holds what is left of claimable winnings', () => {
    const drawn = [...ended, resolved('CLAIMABLE', zeroAddress)]
    expect(fold(...drawn)).toMatchObject({ header: { held: 980n }, rows: { settlement: { winner: null } } })
    const claim = { claimId: pad(bob), recipient: bob, amount: 400n }
    expect(fold(...drawn, { name: 'WinningsClaimed', ...claim, remaining: 580n })).toMatchObject({
      header: { held: 580n },
      rows: { claim },
    })
  })

  it('holds the stakes of a cancelled lobby until they are refunded', () => {
    const cancelled = [...full, { name: 'LobbyCancelled', actor: alice, refundable: 1000n }]
    expect(fold(...cancelled).header).toMatchObject({
      phase: 'CANCELLED',
      step: 0,
      held: 1000n,
      stateDigest: digestOf(3),
    })
    const refund = { participant: bob, amount: 500n }
    expect(fold(...cancelled, { name: 'RefundClaimed', ...refund, remaining: 500n })).toMatchObject({
      header: { pot: 1000n, held: 500n },
      rows: { refund },
    })
  })
})
