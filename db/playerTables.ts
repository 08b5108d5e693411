import type { GeneratedAlways } from 'kysely'
import type { Address } from 'viem'

/** The `game` of the rows that sum all games. */
export const ALL_GAMES = 'ALL'

export type Score = { played: number; wins: number; staked: bigint; won: bigint }

type Holdings = { address: Address; token: Address; atStake: bigint; owed: bigint }
type Board = { token: Address; game: Address | typeof ALL_GAMES; lobbyCount: number }

export type PlayerTables = {
  results: Score & Holdings & { lobbyId: bigint; blockNumber: bigint; resolvedAt: bigint | null; game: Address }
  playerTotals: Score & Holdings & { lobbyCount: number }
  standings: Score & Board & { period: string; startsAt: bigint; address: Address; net: GeneratedAlways<bigint> }
  dailyTotals: Board & { day: bigint; volume: bigint; fees: bigint }
}
