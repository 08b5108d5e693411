import { bulkInsert } from '../../db/bulkInsert.js'
import type { Entrant, MatchLobby, ProfileChange, TournamentHeader, TournamentMatch } from '../../engine/index.js'

// How each of a tournament's rows is sent to its table.

const changed = { position: 'int8', blockNumber: 'int8' } as const
const ofTournament = { tournamentId: 'int8', ...changed } as const
const ofMatch = { ...ofTournament, round: 'int4', index: 'int4' } as const

export const upsertTournaments = bulkInsert<TournamentHeader>(
  'tournaments',
  {
    id: 'int8',
    ...changed,
    creator: 'ascii',
    createdAt: 'int8',
    transactionHash: 'ascii',
    game: 'ascii',
    token: 'ascii',
    entryFee: 'numeric',
    matchStake: 'numeric',
    size: 'int4',
    minPlayers: 'int4',
    closesAt: 'int8',
    showUpSeconds: 'int4',
    matchSeconds: 'int4',
    prizeBps: 'int4[]',
    config: 'ascii',
    status: 'ascii',
    playerCount: 'int4',
    pool: 'numeric',
    held: 'numeric',
    escrowed: 'int4',
    round: 'int4',
    progressAt: 'int8',
    drawLobbyId: 'int8',
    randomness: 'ascii',
    winner: 'ascii',
    callOffReason: 'ascii',
    endedAt: 'int8',
  },
  ['id'],
)

export const upsertEntrants = bulkInsert<Entrant>(
  'tournament_entrants',
  {
    ...ofTournament,
    entry: 'int4',
    player: 'ascii',
    profileId: 'int8',
    joinedAt: 'int8',
    seed: 'int4',
    outInRound: 'int4',
    wasAbsent: 'bool',
    place: 'int4',
    award: 'numeric',
    paidTo: 'ascii',
    isHome: 'bool',
  },
  ['tournamentId', 'entry'],
)

export const upsertMatches = bulkInsert<TournamentMatch>(
  'tournament_matches',
  {
    ...ofMatch,
    first: 'ascii',
    second: 'ascii',
    attempts: 'int4',
    lobbyId: 'int8',
    isDecided: 'bool',
    advancing: 'ascii',
  },
  ['tournamentId', 'round', 'index'],
)

export const upsertMatchLobbies = bulkInsert<MatchLobby>(
  'tournament_lobbies',
  {
    ...ofMatch,
    lobbyId: 'int8',
    attempt: 'int4',
    openedAt: 'int8',
    enterBy: 'int8',
    endBy: 'int8',
    result: 'ascii',
    recordedAt: 'int8',
  },
  ['lobbyId'],
)

export const upsertProfileChanges = bulkInsert<ProfileChange>(
  'profile_changes',
  {
    ...ofTournament,
    profileId: 'int8',
    kind: 'ascii',
    lobbyId: 'int8',
    wins: 'int4',
    draws: 'int4',
    losses: 'int4',
    tournaments: 'int4',
    timestamp: 'int8',
    transactionHash: 'ascii',
  },
  ['position'],
)
