import type { Address, Hex } from 'viem'
import type {
  CallOffReason,
  MatchResult,
  ProfileRecord,
  TournamentStatus,
  TournamentTerms,
} from './tournamentEvents.js'

// What the fold makes. These are the read models' rows, field for field. Times are Unix seconds.

/** The last event that changed a row. */
type Changed = { position: bigint; blockNumber: bigint }
type OfTournament = Changed & { tournamentId: bigint }

/** A row of `tournaments`. */
export type TournamentHeader = Changed &
  TournamentTerms & {
    id: bigint
    creator: Address
    createdAt: bigint
    transactionHash: Hex
    status: TournamentStatus
    playerCount: number
    pool: bigint
    /** What the contract still holds for it: the pool while it is live, then unpaid prizes or refunds. */
    held: bigint
    /** How many of its profiles are still in escrow. */
    escrowed: number
    /** 0 until it is seeded. */
    round: number
    /** The close of entry, and from the start the time of the last start, seeding, opening or result. */
    progressAt: bigint
    drawLobbyId: bigint | null
    randomness: Hex | null
    winner: Address | null
    callOffReason: CallOffReason | null
    endedAt: bigint | null
  }

/** A row of `tournament_entrants`. */
export type Entrant = OfTournament & {
  entry: number
  player: Address
  profileId: bigint
  joinedAt: bigint
  seed: number | null
  outInRound: number | null
  wasAbsent: boolean
  /** From 1. */
  place: number | null
  /** Their prize or refund, paid or not. 0 until the end. */
  award: bigint
  paidTo: Address | null
  isHome: boolean
}

/** A row of `tournament_matches`. A bye is decided from the start, and has no lobby. */
export type TournamentMatch = OfTournament & {
  round: number
  index: number
  first: Address | null
  second: Address | null
  attempts: number
  /** The lobby whose result is awaited, if any. */
  lobbyId: bigint | null
  isDecided: boolean
  advancing: Address | null
}

/** A row of `tournament_lobbies`: one attempt at a match. */
export type MatchLobby = OfTournament & {
  lobbyId: bigint
  round: number
  index: number
  attempt: number
  openedAt: bigint
  enterBy: bigint
  endBy: bigint
  result: MatchResult
  recordedAt: bigint | null
}

/** A row of `profile_changes`: one event in a profile's history, and its whole record after it. */
export type ProfileChange = OfTournament &
  ProfileRecord & {
    profileId: bigint
    kind: 'JOINED' | 'SEEDED' | 'WON' | 'DREW' | 'LOST' | 'RETURNED'
    /** For a win, draw or loss. */
    lobbyId: bigint | null
    timestamp: bigint
    transactionHash: Hex
  }

/** A row of `profiles`. */
export type Profile = Changed &
  ProfileRecord & {
    id: bigint
    player: Address
    game: Address
    createdAt: bigint
    /** The tournament that has it in escrow. */
    heldBy: bigint | null
  }
