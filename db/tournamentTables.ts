import type { Entrant, MatchLobby, Profile, ProfileChange, TournamentHeader, TournamentMatch } from '../engine/index.js'

export type TournamentReplayRow = {
  tournamentId: bigint
  position: bigint
  status: 'VERIFIED' | 'DIVERGED' | 'PENDING'
  engineBuild: string | null
}

export type TournamentTables = {
  tournaments: TournamentHeader
  tournamentEntrants: Entrant
  tournamentMatches: TournamentMatch
  tournamentLobbies: MatchLobby
  profileChanges: ProfileChange
  profiles: Profile
  tournamentReplays: TournamentReplayRow
}
