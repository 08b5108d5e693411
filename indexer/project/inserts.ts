import { bulkInsert } from '../../db/bulkInsert.js'
import type {
  Claim,
  Contribution,
  FeeWithdrawal,
  Invitee,
  Listing,
  LobbyHeader,
  Participant,
  RandomnessRequest,
  Refund,
  Settlement,
  Step,
} from '../../engine/index.js'

// How each of the fold's rows is sent to its table.

const origin = { position: 'int8', blockNumber: 'int8', transactionHash: 'text' } as const
const ofLobby = { lobbyId: 'int8', ...origin } as const

export const upsertLobbies = bulkInsert<LobbyHeader>(
  'lobbies',
  {
    id: 'int8',
    position: 'int8',
    blockNumber: 'int8',
    openedBlock: 'int8',
    openedAt: 'int8',
    changedAt: 'int8',
    stateDigest: 'text',
    game: 'text',
    token: 'text',
    opener: 'text',
    operator: 'text',
    provider: 'text',
    feeBps: 'int4',
    inviteOnly: 'bool',
    key: 'text',
    config: 'text',
    gameState: 'text',
    phase: 'text',
    mode: 'text',
    step: 'int4',
    pot: 'numeric',
    held: 'numeric',
    participantCount: 'int4',
    contributionCount: 'int4',
  },
  ['id'],
)

export const upsertParticipants = bulkInsert<Participant>(
  'participants',
  {
    lobbyId: 'int8',
    position: 'int8',
    index: 'int4',
    address: 'text',
    totalStake: 'numeric',
    contributionCount: 'int4',
    refunded: 'bool',
  },
  ['lobbyId', 'index'],
)

export const insertInvitees = bulkInsert<Invitee>('invitees', { lobbyId: 'int8', address: 'text' })

export const insertContributions = bulkInsert<Contribution>('contributions', {
  ...ofLobby,
  contributionId: 'int4',
  participant: 'text',
  amount: 'numeric',
  positionId: 'text',
  cumulativePot: 'numeric',
  contributedAt: 'int8',
})

export const insertSteps = bulkInsert<Step>('steps', {
  ...ofLobby,
  step: 'int4',
  kind: 'text',
  actor: 'text',
  livenessAction: 'text',
  data: 'text',
  phase: 'text',
  gameState: 'text',
  recipients: 'text[]',
  timestamp: 'int8',
})

export const insertRandomnessRequests = bulkInsert<RandomnessRequest>('randomness_requests', {
  ...ofLobby,
  step: 'int4',
  requestId: 'numeric',
  requestedAt: 'int8',
})

export const insertSettlements = bulkInsert<Settlement>('settlements', {
  ...ofLobby,
  mode: 'text',
  winner: 'text',
  fee: 'numeric',
  distributable: 'numeric',
  developer: 'text',
  developerFee: 'numeric',
  reserve: 'text',
  reserveFee: 'numeric',
  operator: 'text',
  operatorFee: 'numeric',
  team: 'text',
  teamFee: 'numeric',
  resolvedAt: 'int8',
})

export const insertClaims = bulkInsert<Claim>('claims', {
  ...ofLobby,
  claimId: 'text',
  recipient: 'text',
  amount: 'numeric',
  claimedAt: 'int8',
})

export const insertRefunds = bulkInsert<Refund>('refunds', {
  ...ofLobby,
  participant: 'text',
  amount: 'numeric',
  refundedAt: 'int8',
})

export const insertListings = bulkInsert<Listing>('listings', {
  position: 'int8',
  kind: 'text',
  address: 'text',
  allowed: 'bool',
  developer: 'text',
})

export const insertFeeWithdrawals = bulkInsert<FeeWithdrawal>('fee_withdrawals', {
  ...origin,
  token: 'text',
  party: 'text',
  recipient: 'text',
  amount: 'numeric',
  withdrawnAt: 'int8',
})
