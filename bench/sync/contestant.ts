import type { Address } from 'viem'

/** The read models that every contestant builds. */
export const tableNames = [
  'lobbies',
  'invitees',
  'contributions',
  'participants',
  'steps',
  'randomness_requests',
  'settlements',
  'claims',
  'refunds',
  'listings',
  'fee_withdrawals',
] as const
export type TableName = (typeof tableNames)[number]

export type Job = {
  /** Many URLs of one server, for a peer that throttles itself for each URL. Others use the first. */
  rpcUrls: string[]
  /** Only when heads should come by websocket. */
  wsUrl?: string
  /** A new, empty database. */
  databaseUrl: string
  chainId: number
  hub: Address
  startBlock: number
  pollMs: number
  /** An empty temporary folder. */
  scratch: string
  /** The Node binary that every contestant runs on. */
  node: string
}

export type Command = { file: string; args: string[]; cwd: string; env: Record<string, string> }

export type Contestant = {
  name: string
  /** Untimed: installs if need be, generates code and builds. Returns the installed version. */
  prepare(job: Job): Promise<string>
  /** Timed from its spawn. It keeps following the head after it has caught up. */
  command(job: Job): Command
  /** Cheap. Its one row has `current: true` once the read models and their indexes are whole. It may fail before. */
  isCurrentSql(last: { block: number; position: number }): string
  /** For each table, a query for its rows under Potkeeper's column names. Values are compared as lower-case text. */
  tables: Record<TableName, string>
  /** Drops the read models and keeps the cache of RPC answers, if it has one. */
  dropReadModelsSql?: string
}
