import type { ColumnType, Generated } from 'kysely'
import type { Address, Hex } from 'viem'
import type {
  Claim,
  Contribution,
  Divergence,
  FeeWithdrawal,
  HubGap,
  Invitee,
  Listing,
  LobbyHeader,
  Participant,
  RandomnessRequest,
  Refund,
  Settlement,
  Step,
  WaitKind,
} from '../engine/index.js'
import type { AgentTableRow } from './agentTables.js'
import type { DealTables } from './dealTables.js'
import type { KeeperTables } from './keeperTables.js'
import type { NoticeTables } from './noticeTables.js'
import type { PlayerTables } from './playerTables.js'
import type { RunTables } from './runTables.js'
import type { TournamentTables } from './tournamentTables.js'

// Names are camelCase here and snake_case in SQL, where migrations/ describes every column.
// `bigint` and `numeric` columns are read as bigint, and `integer` columns as number.

export type ChainTable = {
  singleton: Generated<boolean>
  chainId: bigint
  hub: Address
  headBlock: bigint | null
  headHash: Hex | null
  headTimestamp: bigint | null
  headSeenAt: Date | null
  finalizedBlock: bigint | null
  ingestedBlock: bigint | null
  logLength: Generated<bigint>
  logDigest: Hex | null
  checkedAt: Date | null
  problem: string | null
  adapter: string | null
  gaps: Generated<HubGap[]>
  tournaments: Address | null
  tournamentsListingSeq: bigint | null
  tournamentsListingDigest: Hex | null
  tournamentsCount: Generated<bigint>
  tournamentsDigest: Hex | null
}

export type CursorName = 'projection' | 'replay'

export type CursorRow = {
  name: CursorName
  position: bigint
  revision: bigint
  rewindTo: bigint | null
  refoldFrom: bigint | null
  refoldTournamentsFrom: bigint | null
  version: string | null
}

export type LeaseRow = { role: string; holder: string; expiresAt: Date }

export type EventRow = {
  position: bigint
  seq: bigint
  lobbyId: bigint | null
  blockNumber: bigint
  timestamp: bigint
  name: string
  contract: Address
  blockHash: Hex
  transactionHash: Hex
  topics: Hex
  data: Hex
  tournamentId: bigint | null
  hubEventCount: bigint | null
}

export type GameRow = {
  address: Address
  position: bigint
  rulesId: string | null
  rulesVersion: number | null
  hasLiveness: boolean
  hasTranscripts: boolean
  deckKeyHash: Hex | null
}

export type TokenRow = { address: Address; position: bigint; symbol: string | null; decimals: number | null }

export type ObservationRow = {
  lobbyId: bigint
  pending: boolean
  stateDigest: Hex
  problem: string | null
  calledState?: Hex | null
}

export type WaitRow = {
  lobbyId: bigint
  index: number
  kind: WaitKind
  actor: Address | null
  subject: Hex
  dueAt: bigint | null
  forfeitAt: bigint | null
}

export type ClaimQuoteRow = { lobbyId: bigint; claimId: Hex; recipient: Address; amount: bigint }

export type ReplayRow = {
  lobbyId: bigint
  position: bigint
  status: 'VERIFIED' | 'DIVERGED' | 'NO_ENGINE' | 'PENDING'
  engineBuild: string | null
}

export type DivergenceRow = Divergence

/** Both are `null` while a divergence stands. */
export type Cure = { resolvedAt: Generated<Date | null>; resolvedBy: Generated<string | null> }

export type StuckKind = 'NO_WAY_ON' | 'REFUSED' | 'UNCLAIMABLE'

export type StuckLobbyRow = {
  lobbyId: bigint
  stateDigest: Hex
  kind: StuckKind
  reason: string
  since: Generated<Date>
}

/** Kysely would take a JSON object for a description of the column. */
type WithJson<Row, Key extends keyof Row> = Omit<Row, Key> & { [K in Key]: ColumnType<Row[K], string, string> }

type RecordTables = KeeperTables & NoticeTables & { agentTables: AgentTableRow }

export type Tables = RecordTables &
  PlayerTables &
  DealTables &
  TournamentTables &
  RunTables & {
    chain: ChainTable
    cursors: CursorRow
    leases: LeaseRow
    events: EventRow
    lobbies: LobbyHeader
    invitees: Invitee
    contributions: Contribution
    participants: Participant
    steps: Step
    randomnessRequests: RandomnessRequest
    settlements: Settlement
    claims: Claim
    refunds: Refund
    listings: Listing
    feeWithdrawals: FeeWithdrawal
    games: GameRow
    tokens: TokenRow
    observations: ObservationRow
    waits: WaitRow
    claimQuotes: ClaimQuoteRow
    replays: ReplayRow
    replayDivergences: WithJson<DivergenceRow, 'engineValue' | 'chainValue' | 'diff'> & Cure
    stuckLobbies: StuckLobbyRow
  }
