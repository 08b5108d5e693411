import type { Address, Hex } from 'viem'
import type { LivenessAction } from '../liveness.js'
import type { LobbyPhase, SettlementMode } from '../phases.js'

// What the fold makes. These are the read models' rows, field for field. Times are Unix seconds.

/** A lobby as of one event. Its size does not depend on how many entries or steps it has had. */
export type LobbyHeader = {
  id: bigint
  /** The log position of its last event. */
  position: bigint
  blockNumber: bigint
  openedBlock: bigint
  openedAt: bigint
  /** The time of the last event that changed what a hook sees: the opening, an entry, a step or a cancel. */
  changedAt: bigint
  /** That event's digest, which names the state on any fork. */
  stateDigest: Hex
  game: Address
  token: Address
  opener: Address
  operator: Address
  provider: Address
  feeBps: number
  inviteOnly: boolean
  key: Hex
  config: Hex
  gameState: Hex
  phase: LobbyPhase
  mode: SettlementMode
  step: number
  pot: bigint
  /** What the hub still holds for it: the pot while it is live, then unpaid winnings or refunds. */
  held: bigint
  participantCount: number
  contributionCount: number
}

/** The event that a row came from. */
type Origin = { position: bigint; blockNumber: bigint; transactionHash: Hex }
type OfLobby = Origin & { lobbyId: bigint }

export type Invitee = { lobbyId: bigint; address: Address }

export type Contribution = OfLobby & {
  contributionId: number
  participant: Address
  amount: bigint
  positionId: Hex
  cumulativePot: bigint
  contributedAt: bigint
}

export type Participant = {
  lobbyId: bigint
  position: bigint
  index: number
  address: Address
  totalStake: bigint
  contributionCount: number
  refunded: boolean
}

export type Step = OfLobby & {
  step: number
  kind: 'START' | 'ACTION' | 'RANDOMNESS'
  actor: Address | null
  livenessAction: LivenessAction | null
  /** The action's data, or the randomness. */
  data: Hex
  phase: LobbyPhase
  gameState: Hex
  recipients: Address[]
  timestamp: bigint
}

export type RandomnessRequest = OfLobby & { step: number; requestId: bigint; requestedAt: bigint }

export type Settlement = OfLobby & {
  mode: SettlementMode
  winner: Address | null
  fee: bigint
  distributable: bigint
  developer: Address
  developerFee: bigint
  reserve: Address
  reserveFee: bigint
  operator: Address
  operatorFee: bigint
  team: Address
  teamFee: bigint
  resolvedAt: bigint
}

/** Winnings paid after the resolution. A parked payout has no claim id. */
export type Claim = OfLobby & { claimId: Hex | null; recipient: Address; amount: bigint; claimedAt: bigint }

export type Refund = OfLobby & { participant: Address; amount: bigint; refundedAt: bigint }

/** The rows of one event. Each is new, but for `participant`, which replaces the row with its index. */
export type LobbyRows = {
  invitees?: Invitee[]
  contribution?: Contribution
  participant?: Participant
  step?: Step
  randomnessRequest?: RandomnessRequest
  settlement?: Settlement
  claim?: Claim
  refund?: Refund
}

export type Listing = {
  position: bigint
  kind: 'GAME' | 'TOKEN'
  address: Address
  allowed: boolean
  developer: Address | null
}

export type FeeWithdrawal = Origin & {
  token: Address
  party: Address
  recipient: Address
  amount: bigint
  withdrawnAt: bigint
}

export type GovernanceRows = { listing?: Listing; feeWithdrawal?: FeeWithdrawal }
