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

const origin = { position: 'int8', blockNumber: 'int8', transactionHash: 'ascii' } as const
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
    stateDigest: 'ascii',
    game: 'ascii',
    token: 'ascii',
    opener: 'ascii',
    operator: 'ascii',
    provider: 'ascii',
    feeBps: 'int4',
    inviteOnly: 'bool',
    key: 'ascii',
    config: 'ascii',
    gameState: 'ascii',
    phase: 'ascii',
    mode: 'ascii',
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
    address: 'ascii',
    totalStake: 'numeric',
    contributionCount: 'int4',
    refunded: 'bool',
  },
  ['lobbyId', 'index'],
)

export const insertInvitees = bulkInsert<Invitee>('invitees', { lobbyId: 'int8', address: 'ascii' })

export const insertContributions = bulkInsert<Contribution>('contributions', {
  ...ofLobby,
  contributionId: 'int4',
  participant: 'ascii',
  amount: 'numeric',
  positionId: 'ascii',
  cumulativePot: 'numeric',
  contributedAt: 'int8',
})

export const insertSteps = bulkInsert<Step>('steps', {
  ...ofLobby,
  step: 'int4',
  kind: 'ascii',
  actor: 'ascii',
  livenessAction: 'ascii',
  data: 'ascii',
  phase: 'ascii',
  gameState: 'ascii',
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
  mode: 'ascii',
  winner: 'ascii',
  fee: 'numeric',
  distributable: 'numeric',
  developer: 'ascii',
  developerFee: 'numeric',
  reserve: 'ascii',
  reserveFee: 'numeric',
  operator: 'ascii',
  operatorFee: 'numeric',
  team: 'ascii',
  teamFee: 'numeric',
  resolvedAt: 'int8',
})

export const insertClaims = bulkInsert<Claim>('claims', {
  ...ofLobby,
  claimId: 'ascii',
  recipient: 'ascii',
  amount: 'numeric',
  claimedAt: 'int8',
})

export const insertRefunds = bulkInsert<Refund>('refunds', {
  ...ofLobby,
  participant: 'ascii',
  amount: 'numeric',
  refundedAt: 'int8',
})

export const insertListings = bulkInsert<Listing>('listings', {
  position: 'int8',
  kind: 'ascii',
  address: 'ascii',
  allowed: 'bool',
  developer: 'ascii',
})

export const insertFeeWithdrawals = bulkInsert<FeeWithdrawal>('fee_withdrawals', {
  ...origin,
  token: 'ascii',
  party: 'ascii',
  recipient: 'ascii',
  amount: 'numeric',
  withdrawnAt: 'int8',
})
