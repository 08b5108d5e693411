import type { Address } from 'viem'

// What the resolvers of each type are given.

export type Player = { address: Address }
export type PlayerTotal = { token: Address }
export type Standing = { address: Address }
export type DailyTotal = { token: Address }
export type Collectable = { lobbyId: bigint }
