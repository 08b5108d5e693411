import type { Address } from 'viem'
import type { QueryLobbiesArgs, UpdateCause } from '../generated/resolvers.js'
import type { ListedDivergence } from '../lists/listDivergences.js'

// What the resolvers of each type are given.

/** The root value of one execution of a subscription. */
export type Update = {
  cause: UpdateCause
  reorged: boolean
  resume: string
  divergences: ListedDivergence[]
  /** The resolvers add the lobbies on the page. */
  shown: Set<bigint>
}

export type LobbyUpdate = Update & { id: bigint }
export type LobbiesUpdate = Update & { page: QueryLobbiesArgs }
export type PlayerUpdate = Update & { address: Address }
export type TournamentUpdate = Update & { id: bigint }
export type DivergencesUpdate = Update
