import type { Logger } from 'pino'
import type { Address, Hex } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import type { AgentRole } from '../../db/agentTables.js'
import type { Db } from '../../db/connect.js'
import type { LobbyContext, PushflipConfig, PushflipState } from '../../engine/index.js'
import type { WarnOnce } from '../createWarnOnce.js'
import type { TableReader } from './createTableReader.js'

/** A PushFlip lobby at one block. */
export type Table = { lobby: LobbyContext; game: Address; config: PushflipConfig; state: PushflipState }

/** A lobby as the node has it at its head, and `confirmations` blocks below. `undefined`: no such table there. */
export type Sight = { head: Table | undefined; deep: Table | undefined }

/** What an agent makes of a table that it could join. */
export type Judgement = { stake: bigint } | { reason: string }

/** A table that counts against the limits. */
export type OpenTable = { lobbyId: bigint; token: Address; stake: bigint }

/** A call that is due at a table. `id` is made of public state alone, and differs wherever the call's data would. */
export type Step = { kind: 'START' | 'SEED' | 'DECK' | 'REVEAL' | 'MOVE'; id: string }

/** What the dealer's and the House's policies share. */
export type AgentPolicy = {
  /** The most tables at once. */
  maxTables: number
  /** How many blocks must stand on top of what it acts on for good: a table that it stakes on, or a draw. */
  confirmations: number
  /** The game contracts that it serves. Without a list, every PushFlip contract. */
  games: readonly Address[] | undefined
  /** No transaction offers more for a unit of gas, in wei. */
  maxFeePerGas: bigint
  /** The gas money, in wei, that it keeps beyond what its tables could cost. */
  lowBalance: bigint
}

/** One who stakes on PushFlip tables with a key of its own, and then has calls to make: the dealer or the House. */
export type Agent = {
  role: AgentRole
  address: Address
  policy: AgentPolicy
  /** The most gas that one table can cost it, if the players drag it out to ten deals. */
  mostGas: bigint
  /** The data of its entry. */
  entryData: Hex
  /** What it has staked on a table; 0 if it is not in it. */
  stakeIn(table: Table): bigint
  /** Whether it would join, room apart. `undefined` if the table does not wait for it. */
  judge(table: Table): Promise<Judgement | undefined>
  /** Why its own limits leave no room for this table beside these. `maxTables` is checked for it. */
  whyFull?(wanted: OpenTable, open: readonly OpenTable[]): string | undefined
  /** What it owes a table that it is in. No limit has a say in that. */
  stepAt(sight: Sight): Step | undefined
  /** The action's data for a step that is due at this table. A start has none. */
  actionFor(table: Table, step: Step, signal: AbortSignal): Promise<Hex>
}

/** What an agent's planner and its workers both need. */
export type AgentParts = {
  agent: Agent
  db: Db
  rpc: Rpc
  hub: Address
  reader: TableReader
  warnOnce: WarnOnce
  log: Logger
}

/** A job only names a lobby, or a token whose stakes are to be posted. */
export type AgentJob = { lobbyId: string } | { token: Address }

export const titles: Record<AgentRole, string> = { DEALER: 'The dealer', HOUSE: 'The House' }

export const isLive = ({ lobby: { phase } }: Table): boolean => phase !== 'RESOLVED' && phase !== 'CANCELLED'
