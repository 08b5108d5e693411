import type { Address, Hex } from 'viem'
import type { Stamp } from '../log/hubEvents.js'

// The events of `Tournaments`, with the ABI's field names. Addresses and bytes are in lower case.

// In each list, a name's index is its number on chain.
export const tournamentStatuses = ['NONE', 'OPEN', 'DRAWING', 'PLAYING', 'FINISHED', 'CALLED_OFF'] as const
export const callOffReasons = ['UNFILLED', 'NO_RANDOMNESS', 'STALLED'] as const
export const matchResults = [
  'PENDING',
  'FIRST_WON',
  'SECOND_WON',
  'DRAWN',
  'FIRST_ABSENT',
  'SECOND_ABSENT',
  'BOTH_ABSENT',
  'CANCELLED',
  'TIMED_OUT',
] as const

export type TournamentStatus = Exclude<(typeof tournamentStatuses)[number], 'NONE'>
export type CallOffReason = (typeof callOffReasons)[number]
export type MatchResult = (typeof matchResults)[number]

export type TournamentTerms = {
  game: Address
  token: Address
  entryFee: bigint
  matchStake: bigint
  size: number
  minPlayers: number
  closesAt: bigint
  showUpSeconds: number
  matchSeconds: number
  prizeBps: readonly number[]
  config: Hex
}

export type ProfileRecord = { wins: number; draws: number; losses: number; tournaments: number }

export const emptyRecord: Readonly<ProfileRecord> = { wins: 0, draws: 0, losses: 0, tournaments: 0 }

/** What every one carries. It comes after that many of the hub's events, and before the rest. */
export type Mark = Stamp & { hubEventCount: bigint }

type Of<Name, Fields> = { name: Name; tournamentId: bigint } & Mark & Fields
type OfMatch = { round: number; index: number; lobbyId: bigint }
type OfProfile = { player: Address; profileId: bigint }

export type TournamentEvent =
  | ({ name: 'CreationSet'; owner: Address; isOpen: boolean } & Mark)
  | Of<'TournamentCreated', { creator: Address; terms: TournamentTerms }>
  | Of<'PlayerJoined', OfProfile & { entry: number; pool: bigint }>
  | Of<'DrawRequested', { lobbyId: bigint }>
  | Of<'Seeded', { randomness: Hex; players: readonly Address[] }>
  | Of<'RoundStarted', { round: number; slots: readonly (Address | null)[] }>
  | Of<'MatchOpened', OfMatch & { attempt: number }>
  | Of<'MatchRecorded', OfMatch & { result: MatchResult; isDecided: boolean; advancing: Address | null }>
  | Of<'RecordChanged', OfProfile & { record: ProfileRecord }>
  | Of<'TournamentFinished', { ranking: readonly Address[]; prizes: readonly bigint[] }>
  | Of<'TournamentCalledOff', { reason: CallOffReason }>
  | Of<'PlayerPaid', { player: Address; to: Address; amount: bigint }>
  | Of<'ProfileReturned', OfProfile>

export type TournamentEventOf<Name extends TournamentEvent['name']> = Extract<TournamentEvent, { name: Name }>

/** An event, and where it is in the log that it shares with the hub's. */
export type TournamentEntry = { position: bigint; blockNumber: bigint; transactionHash: Hex; event: TournamentEvent }
