export * from './decodeTournamentEvent.js'
export * from './foldTournament.js'
export * from './tournamentEvents.js'
export type * from './tournamentRows.js'
