import { sql } from 'kysely'
import type { Address } from 'viem'
import { type AgentRole, isOpenTable } from './agentTables.js'
import type { Db } from './connect.js'
import { hasTable } from './unmigrated.js'

export type AgentStatus = {
  role: AgentRole
  address: Address
  /** Whether some process holds its lease. */
  isRunning: boolean
  /** Its gas money when last read, and its transactions that are not mined yet. */
  balance: bigint
  pending: number
  /** What it has staked or set aside in each token. */
  open: { token: Address; tables: number; stake: bigint }[]
  /** The newest tables that it has left, and that still wait for it. */
  left: { lobbyId: bigint; reason: string }[]
}

const MAX_LEFT_SHOWN = 5

export const agentLease = (role: AgentRole, address: Address): string => `${role.toLowerCase()}-${address}`

/** Each dealer and House that has used this database. It may be one that has yet to be migrated. */
export async function readAgentStatus(db: Db): Promise<AgentStatus[]> {
  if (!(await hasTable(db, 'agent_tables'))) return []
  const { rows: keys } = await sql<Omit<AgentStatus, 'open' | 'left'>>`
    select role, address, balance,
      exists (select from leases where leases.role = lower(key.role) || '-' || address and expires_at > now()) as is_running,
      (select count(*)::int from keeper_transactions where sender = address and status = 'PENDING') as pending
    from keeper_keys key where role <> 'KEEPER' order by role, address`.execute(db)

  const agents: AgentStatus[] = []
  for (const key of keys) {
    const { rows: open } = await sql<AgentStatus['open'][number]>`
      select token, count(*)::int as tables, sum(stake) as stake from agent_tables
      where address = ${key.address} and ${isOpenTable} group by token order by token`.execute(db)
    const { rows: left } = await sql<AgentStatus['left'][number]>`
      select lobby_id, reason from agent_tables join lobbies on id = lobby_id
      where address = ${key.address} and status = 'LEFT' and phase = 'WAITING_FOR_PLAYERS'
      order by lobby_id desc limit ${MAX_LEFT_SHOWN}`.execute(db)
    agents.push({ ...key, open, left })
  }
  return agents
}
