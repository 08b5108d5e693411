import type { Address, Hex } from 'viem'
import type { LobbyPhase, SettlementMode } from '../phases.js'

// The hub's events, with the ABI's field names. Addresses and bytes are in lower case.

/** What every event carries. */
export type Stamp = { seq: bigint; digest: Hex; timestamp: bigint }

type OfLobby<Name, Fields> = { name: Name; lobbyId: bigint } & Stamp & Fields
type OfHub<Name, Fields> = { name: Name } & Stamp & Fields
type Four<T> = [T, T, T, T]
type StepResult = { step: number; phase: LobbyPhase; gameState: Hex; recipients: Address[] }

export type LobbyOpened = OfLobby<
  'LobbyOpened',
  {
    game: Address
    token: Address
    opener: Address
    operator: Address
    provider: Address
    feeBps: number
    lobbyKey: Hex
    config: Hex
    openData: Hex
    gameState: Hex
    invitees: Address[]
  }
>

export type Contributed = OfLobby<
  'Contributed',
  {
    contributionId: bigint
    participant: Address
    amount: bigint
    positionId: Hex
    cumulativePot: bigint
    participantIndex: bigint
    participantStake: bigint
    participantContributions: bigint
    positionStake: bigint
    entryData: Hex
    gameState: Hex
  }
>

export type ActionCommitted = OfLobby<'ActionCommitted', StepResult & { actor: Address; actionData: Hex }>
export type RandomnessRequested = OfLobby<'RandomnessRequested', { step: number; requestId: bigint }>
export type RandomnessFulfilled = OfLobby<'RandomnessFulfilled', StepResult & { requestId: bigint; randomness: Hex }>

export type LobbyResolved = OfLobby<
  'LobbyResolved',
  {
    mode: SettlementMode
    winner: Address
    fee: bigint
    distributable: bigint
    feeParties: Four<Address>
    feeShares: Four<bigint>
  }
>

export type PayoutDeferred = OfLobby<'PayoutDeferred', { winner: Address; amount: bigint }>
export type PayoutClaimed = OfLobby<'PayoutClaimed', { winner: Address; amount: bigint }>
export type WinningsClaimed = OfLobby<
  'WinningsClaimed',
  { claimId: Hex; recipient: Address; amount: bigint; remaining: bigint; claimData: Hex }
>
export type LobbyCancelled = OfLobby<'LobbyCancelled', { actor: Address; refundable: bigint; cancelData: Hex }>
export type RefundClaimed = OfLobby<'RefundClaimed', { participant: Address; amount: bigint; remaining: bigint }>

export type LobbyEvent =
  | LobbyOpened
  | Contributed
  | ActionCommitted
  | RandomnessRequested
  | RandomnessFulfilled
  | LobbyResolved
  | PayoutDeferred
  | PayoutClaimed
  | WinningsClaimed
  | LobbyCancelled
  | RefundClaimed

export type GovernanceEvent =
  | OfHub<'GameSet', { game: Address; allowed: boolean; developer: Address }>
  | OfHub<'TokenSet', { token: Address; allowed: boolean }>
  | OfHub<'OperatorSet', { operator: Address; allowed: boolean }>
  | OfHub<'RandomnessProviderSet', { provider: Address }>
  | OfHub<'FeeRateSet', { by: Address; feeBps: number }>
  | OfHub<'FeeSplitSet', { by: Address; developerBps: number; reserveBps: number; operatorBps: number }>
  | OfHub<'FeeRecipientsSet', { by: Address; reserve: Address; defaultOperator: Address; team: Address }>
  | OfHub<'FeesWithdrawn', { token: Address; party: Address; to: Address; amount: bigint }>
  | OfHub<'OwnershipOffered', { pendingOwner: Address }>
  | OfHub<'OwnerSet', { owner: Address }>

export type HubEvent = LobbyEvent | GovernanceEvent

/** An event, and where it stands in the log and on the chain. */
export type LogEntry<Event extends HubEvent = HubEvent> = {
  position: bigint
  blockNumber: bigint
  transactionHash: Hex
  event: Event
}

export function isLobbyEntry(entry: LogEntry): entry is LogEntry<LobbyEvent> {
  return 'lobbyId' in entry.event
}
