import type { Address } from 'viem'
import type * as engine from '../../engine/index.js'

// What the resolvers of each type are given.

export type Tournament = engine.TournamentHeader
export type TournamentTerms = engine.TournamentTerms
export type TournamentEntrant = engine.Entrant
export type TournamentMatch = engine.TournamentMatch
export type TournamentLobby = engine.MatchLobby
export type TournamentRound = { number: number; matches: TournamentMatch[] }
export type TournamentViewer = { tournament: Tournament; address: Address }
export type Prize = { place: number; bps: number; amount: bigint; entrant: TournamentEntrant | null }

/** Only a leaderboard gives it a `rank`. */
export type Profile = engine.Profile & { rank?: number }
export type ProfileChange = engine.ProfileChange
