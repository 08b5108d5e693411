import { type RawBuilder, sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from './connect.js'
import type { KeyRole } from './keeperTables.js'

export type AgentRole = Exclude<KeyRole, 'KEEPER'>
export type AgentTableStatus = 'JOINING' | 'PLAYING' | 'ENDED' | 'LEFT'

export type AgentTableRow = {
  address: Address
  lobbyId: bigint
  role: AgentRole
  game: Address
  token: Address
  status: AgentTableStatus
  stake: bigint
  reason: string | null
  updatedAt: Date
}

/** The rows of `agent_tables` that count against the limits. */
export const isOpenTable = sql<boolean>`status in ('JOINING', 'PLAYING')`

/** The role of the key in this column. One that has no row yet is a keeper's. */
export const roleOfKey = (column: string): RawBuilder<KeyRole> =>
  sql`coalesce((select role from keeper_keys where keeper_keys.address = ${sql.ref(column)}), 'KEEPER')`

/** Those of these keys that this database knows, with their roles. */
export async function readKeyRoles(
  db: Db,
  addresses: readonly Address[],
): Promise<{ address: Address; role: KeyRole }[]> {
  if (addresses.length === 0) return []
  return db.selectFrom('keeperKeys').select(['address', 'role']).where('address', 'in', addresses).execute()
}
