import type { Address, Hex } from 'viem'
import type {
  Claim,
  Contribution,
  Invitee,
  Ledger,
  LobbyEvent,
  LobbyHeader,
  LogEntry,
  Participant,
  Refund,
  Settlement,
  Step,
} from '../../engine/index.js'
import type { AnsweredRequest } from '../lists/lobbyLists.js'

// What the resolvers of each type are given.

/** What the tables held of a lobby at one moment. Each list is in the order of its key. */
export type Past = {
  blockNumber: bigint
  timestamp: bigint
  entries: LogEntry<LobbyEvent>[]
  ledger: Ledger
  invitees: Invitee[]
  participants: Participant[]
  contributions: Contribution[]
  positions: Position[]
  steps: Step[]
  randomnessRequests: AnsweredRequest[]
  claims: Claim[]
  refunds: Refund[]
  settlement: Settlement | undefined
}

/** One that has a `past` carries its own rows. A loader that goes by id would give it the present's. */
export type Lobby = LobbyHeader & { past?: Past }
export type Viewer = { lobby: Lobby; address: Address }
export type Position = {
  lobbyId: bigint
  positionId: Hex
  stake: bigint
  contributionCount: number
  /** Of its last contribution. */
  blockNumber: bigint
}
export type Transaction = { hash: Hex; blockNumber: bigint }
