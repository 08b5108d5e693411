import { decodeLivenessAction } from '../liveness.js'
import type {
  ActionCommitted,
  Contributed,
  LobbyEvent,
  LobbyOpened,
  LobbyResolved,
  LogEntry,
  RandomnessFulfilled,
} from '../log/hubEvents.js'
import type { LobbyHeader, LobbyRows, Step } from './rows.js'

export type Folded = { header: LobbyHeader; rows: LobbyRows }

/**
 * The one fold: from a lobby's header and its next event to the next header and that event's rows. It records what
 * the hub said; the replay checks it. `previous` is `undefined` for `LobbyOpened`, and is never changed.
 *
 * @example
 * let header: LobbyHeader | undefined
 * for (const entry of entries) header = foldLobby(header, entry).header
 */
export function foldLobby(previous: LobbyHeader | undefined, entry: LogEntry<LobbyEvent>): Folded {
  const { event, position, blockNumber, transactionHash } = entry
  if (event.name === 'LobbyOpened') return open(entry, event)
  const { lobbyId, timestamp } = event
  if (!previous) throw new Error(`Lobby ${lobbyId} has a ${event.name} at position ${position}, and was never opened.`)

  const header = { ...previous, position, blockNumber }
  switch (event.name) {
    case 'Contributed':
      return { header, rows: contribute(header, entry, event) }
    case 'ActionCommitted':
    case 'RandomnessFulfilled':
      return { header, rows: { step: takeStep(header, entry, event) } }
    case 'RandomnessRequested': {
      const { step, requestId } = event
      const request = { lobbyId, position, blockNumber, transactionHash, step, requestId, requestedAt: timestamp }
      return { header, rows: { randomnessRequest: request } }
    }
    case 'LobbyResolved':
      return { header, rows: resolve(header, entry, event) }
    case 'PayoutDeferred':
      header.held = event.amount
      return { header, rows: {} }
    case 'PayoutClaimed':
    case 'WinningsClaimed': {
      const isPayout = event.name === 'PayoutClaimed'
      header.held = isPayout ? 0n : event.remaining
      const paid = isPayout
        ? { claimId: null, recipient: event.winner }
        : { claimId: event.claimId, recipient: event.recipient }
      const claim = { lobbyId, position, blockNumber, transactionHash, amount: event.amount, claimedAt: timestamp }
      return { header, rows: { claim: { ...claim, ...paid } } }
    }
    case 'LobbyCancelled':
      header.phase = 'CANCELLED'
      header.held = event.refundable
      markChanged(header, event)
      return { header, rows: {} }
    case 'RefundClaimed': {
      header.held = event.remaining
      const { participant, amount } = event
      const refund = { lobbyId, position, blockNumber, transactionHash, participant, amount, refundedAt: timestamp }
      return { header, rows: { refund } }
    }
  }
}

function open({ position, blockNumber }: LogEntry, event: LobbyOpened): Folded {
  const header: LobbyHeader = {
    id: event.lobbyId,
    position,
    blockNumber,
    openedBlock: blockNumber,
    openedAt: event.timestamp,
    changedAt: event.timestamp,
    stateDigest: event.digest,
    game: event.game,
    token: event.token,
    opener: event.opener,
    operator: event.operator,
    provider: event.provider,
    feeBps: event.feeBps,
    inviteOnly: event.invitees.length > 0,
    key: event.lobbyKey,
    config: event.config,
    gameState: event.gameState,
    phase: 'WAITING_FOR_PLAYERS',
    mode: 'NONE',
    step: 0,
    pot: 0n,
    held: 0n,
    participantCount: 0,
    contributionCount: 0,
  }
  // The hub accepts a list that names someone twice.
  const invitees = [...new Set(event.invitees)].map((address) => ({ lobbyId: event.lobbyId, address }))
  return { header, rows: { invitees } }
}

// The functions below write to `header`, which is the fold's own fresh copy.

function markChanged(header: LobbyHeader, event: LobbyEvent): void {
  header.changedAt = event.timestamp
  header.stateDigest = event.digest
}

function contribute(header: LobbyHeader, entry: LogEntry, event: Contributed): LobbyRows {
  const { position, blockNumber, transactionHash } = entry
  const { lobbyId, participant, amount, positionId, cumulativePot } = event
  const contributionId = Number(event.contributionId)
  const index = Number(event.participantIndex)
  header.pot = cumulativePot
  header.held = cumulativePot
  header.contributionCount = contributionId + 1
  header.participantCount = Math.max(header.participantCount, index + 1)
  header.gameState = event.gameState
  markChanged(header, event)
  return {
    contribution: {
      lobbyId,
      position,
      blockNumber,
      transactionHash,
      contributionId,
      participant,
      amount,
      positionId,
      cumulativePot,
      contributedAt: event.timestamp,
    },
    participant: {
      lobbyId,
      position,
      index,
      address: participant,
      totalStake: event.participantStake,
      contributionCount: Number(event.participantContributions),
      refunded: false,
    },
  }
}

function takeStep(header: LobbyHeader, entry: LogEntry, event: ActionCommitted | RandomnessFulfilled): Step {
  const isCall = event.name === 'ActionCommitted'
  const callKind = header.phase === 'WAITING_FOR_PLAYERS' ? 'START' : 'ACTION'
  header.step = event.step
  header.phase = event.phase
  header.gameState = event.gameState
  markChanged(header, event)
  return {
    lobbyId: event.lobbyId,
    position: entry.position,
    blockNumber: entry.blockNumber,
    transactionHash: entry.transactionHash,
    step: event.step,
    kind: isCall ? callKind : 'RANDOMNESS',
    actor: isCall ? event.actor : null,
    livenessAction: (isCall && callKind === 'ACTION' && decodeLivenessAction(event.actionData)?.action) || null,
    data: isCall ? event.actionData : event.randomness,
    phase: event.phase,
    gameState: event.gameState,
    recipients: event.recipients,
    timestamp: event.timestamp,
  }
}

function resolve(header: LobbyHeader, entry: LogEntry, event: LobbyResolved): LobbyRows {
  const { mode, fee, distributable } = event
  const [developer, reserve, operator, team] = event.feeParties
  const [developerFee, reserveFee, operatorFee, teamFee] = event.feeShares
  header.mode = mode
  // An immediate winner was paid, unless the next event parks the payout.
  header.held = mode === 'CLAIMABLE' ? distributable : 0n
  return {
    settlement: {
      lobbyId: event.lobbyId,
      position: entry.position,
      blockNumber: entry.blockNumber,
      transactionHash: entry.transactionHash,
      mode,
      winner: mode === 'IMMEDIATE' ? event.winner : null,
      fee,
      distributable,
      developer,
      developerFee,
      reserve,
      reserveFee,
      operator,
      operatorFee,
      team,
      teamFee,
      resolvedAt: event.timestamp,
    },
  }
}
