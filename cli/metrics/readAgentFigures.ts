import type { Db } from '../../db/connect.js'
import { type AgentStatus, readAgentStatus } from '../../db/readAgentStatus.js'
import { type Figure, MAX_TOKENS, type Sample, unixSeconds, type Value } from './figure.js'
import { readAgentWaits } from './readAgentWaits.js'

/** What each dealer and House has written about itself. There is nothing until one has used this database. */
export async function readAgentFigures(db: Db): Promise<Figure[]> {
  const agents = await readAgentStatus(db)
  if (agents.length === 0) return []
  const waits = await readAgentWaits(db)
  const keys = await db.selectFrom('keeperKeys').selectAll().where('role', '<>', 'KEEPER').execute()
  const keyOf = ({ address }: AgentStatus) => keys.find((key) => key.address === address)
  const labelsOf = ({ role, address }: AgentStatus) => ({ role: role.toLowerCase(), address })
  const ofAgents = (read: (agent: AgentStatus) => Value): Sample[] =>
    agents.map((agent) => [labelsOf(agent), read(agent)])
  const stakes = agents.flatMap((agent) =>
    agent.open.slice(0, MAX_TOKENS).map(({ token, stake }): Sample => [{ ...labelsOf(agent), token }, stake]),
  )
  return [
    [
      'agent_running',
      '1 if some process leads this dealer or House, and else 0.',
      ofAgents((agent) => agent.isRunning),
    ],
    ['agent_tables', 'Its open tables.', ofAgents(({ open }) => open.reduce((sum, { tables }) => sum + tables, 0))],
    ['agent_open_stake', "Its open bonds or stakes, in the token's smallest unit.", stakes],
    [
      'agent_wait_ratio',
      'The largest share of its time that has gone at a table that waits for it, or 0.',
      ofAgents(({ address }) => waits.get(address) ?? 0),
    ],
    ['agent_balance_wei', 'Its gas money.', ofAgents((agent) => agent.balance)],
    [
      'agent_key_low',
      '1 if it has less than its own lowBalance, and else 0.',
      ofAgents((agent) => agent.balance < (keyOf(agent)?.ownLowBalance ?? 0n)),
    ],
    [
      'agent_key_used_elsewhere_seconds',
      'When its key was last found to have sent a transaction that is not in the journal, in Unix seconds, or 0.',
      ofAgents((agent) => unixSeconds(keyOf(agent)?.usedElsewhereAt ?? new Date(0))),
    ],
    ['agent_pending_transactions', 'Its transactions that are not mined yet.', ofAgents((agent) => agent.pending)],
  ]
}
