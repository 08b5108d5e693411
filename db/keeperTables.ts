import type { ColumnType, Generated } from 'kysely'
import type { Address, Hex } from 'viem'

// The keeper's tables, which migrations/ describes. Only the workers read inside their JSON.

type Json = ColumnType<unknown, string, string>

export type AgendaRow = { lobbyId: bigint; dueAt: bigint | null; revision: Generated<bigint> }

export type TournamentAgendaRow = Omit<AgendaRow, 'lobbyId'> & { tournamentId: bigint }

export type KeeperRow = {
  singleton: Generated<boolean>
  seenAt: Date
  holding: string | null
  headTimestamp: bigint | null
  headSeenAt: Date | null
  resumedAt: bigint | null
  dayBudget: bigint
  lowBalance: bigint
}

export type QueueName = 'moves' | 'payments'

export type KeeperQueueRow = {
  name: QueueName
  waiting: number
  active: number
  failed: number
  paused: boolean
  countedAt: Date
}

export type KeyRole = 'KEEPER' | 'DEALER' | 'HOUSE'

export type KeeperKeyRow = {
  address: Address
  role: Generated<KeyRole>
  balance: bigint
  nextNonce: number
  seenAt: Date
  usedElsewhereAt: Date | null
  ownLowBalance: bigint | null
}

export type DutyStatus = 'DUE' | 'SENT' | 'DONE' | 'REFUSED' | 'FAILED' | 'LEFT' | 'OVER_BUDGET' | 'MOOT'
export type Lane = 'MOVE' | 'PROBE' | 'PAYMENT'

export type DutyRow = {
  id: string
  number: Generated<bigint>
  lobbyId: bigint
  tournamentId: bigint | null
  lane: Lane
  kind: string
  why: string | null
  task: Json
  game: Address | null
  token: Address | null
  amount: bigint | null
  player: Address | null
  rank: number
  isGuess: boolean
  status: DutyStatus
  reason: string | null
  attempts: number
  jobId: string | null
  transactionHash: Hex | null
  gasUsed: bigint
  gasCost: bigint
  openedAt: Date
  retryAt: Date | null
  updatedAt: Date
  closedAt: Date | null
}

export type DutyAttemptRow = {
  id: Generated<bigint>
  dutyId: string
  lobbyId: bigint
  tournamentId: bigint | null
  kind: string
  status: DutyStatus
  reason: string | null
  repeats: number
  attemptedAt: Date
  transactionId: bigint | null
  transactionHash: Hex | null
  gasUsed: bigint
  cost: bigint
}

export type TransactionStatus = 'PENDING' | 'MINED' | 'FINAL' | 'TAKEN'

export type KeeperTransactionRow = {
  id: Generated<bigint>
  sender: Address
  nonce: number
  status: TransactionStatus
  calls: Json
  isPayment: boolean
  isReleased: Generated<boolean>
  gas: bigint
  reserved: bigint
  createdAt: Generated<Date>
  hash: Hex | null
  blockNumber: bigint | null
  blockHash: Hex | null
  gasUsed: bigint | null
  cost: bigint | null
}

export type NodeAnswer = 'ACCEPTED' | 'UNDERPRICED' | 'NONCE_USED' | 'UNFUNDED' | 'REJECTED'

export type KeeperBroadcastRow = {
  hash: Hex
  transactionId: bigint
  version: number
  dutyIds: string[]
  isNoOp: boolean
  raw: Hex | null
  maxFeePerGas: bigint
  maxPriorityFeePerGas: bigint
  answer: NodeAnswer | null
  sentBlock: bigint
  sentAt: Generated<Date>
}

export type Purse = 'MOVES' | 'PAYMENTS' | 'SMALL_POTS'

export type GasSpendRow = { hour: Date; game: Address; purse: Purse; cost: bigint }

export type KeeperTables = {
  agenda: AgendaRow
  tournamentAgenda: TournamentAgendaRow
  keeper: KeeperRow
  keeperQueues: KeeperQueueRow
  keeperKeys: KeeperKeyRow
  duties: DutyRow
  dutyAttempts: DutyAttemptRow
  keeperTransactions: KeeperTransactionRow
  keeperBroadcasts: KeeperBroadcastRow
  gasSpend: GasSpendRow
}
