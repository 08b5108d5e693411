import { type Address, encodeFunctionData, erc20Abi } from 'viem'
import { callView } from '../../chain/callView.js'
import { isOpenTable } from '../../db/agentTables.js'
import type { Agent, AgentParts, Table } from './agent.js'
import type { Moment } from './createTableReader.js'
import { planStakes, type StakePlan, type Waiting } from './planStakes.js'

export type Stake = Waiting & { lobbyId: bigint; game: Address }

/** Whether an agent would stake exactly this on a table. */
export async function wants(
  agent: Agent,
  table: Table | undefined,
  { token, stake }: { token: Address; stake: bigint },
): Promise<boolean> {
  const judgement = table?.lobby.token === token ? await agent.judge(table) : undefined
  return judgement !== undefined && 'stake' in judgement && judgement.stake === stake
}

/** The stakes in a token that are set aside, and that their tables still wait for, the oldest first. */
export async function readWaiting({ db, agent, reader }: AgentParts, token: Address, at: Moment): Promise<Stake[]> {
  const open = db.selectFrom('agentTables').selectAll().where('address', '=', agent.address).where(isOpenTable)
  const rows = await open.where('token', '=', token).orderBy('lobbyId').execute()
  const stakes = await Promise.all(
    rows.map(async (row): Promise<Stake[]> => {
      const { head, deep } = await reader.see(row, at)
      if (!(await wants(agent, head, row))) return []
      // An entry names only a lobby's id, which a reorg could give to a table with other terms.
      return [{ lobbyId: row.lobbyId, game: row.game, stake: row.stake, isReady: await wants(agent, deep, row) }]
    }),
  )
  return stakes.flat()
}

export async function readStakePlan(
  parts: AgentParts,
  token: Address,
  at: Moment,
): Promise<{ plan: StakePlan<Stake>; isSettled: boolean; allowance: bigint }> {
  const data = encodeFunctionData({ abi: erc20Abi, functionName: 'allowance', args: [parts.agent.address, parts.hub] })
  const word = (await callView(parts.rpc, { to: token, data }, at.head.hash))?.slice(0, 2 + 64)
  if (word?.length !== 2 + 64) throw new Error(`The token ${token} does not tell an allowance`)
  const [allowance, waiting] = [BigInt(word), await readWaiting(parts, token, at)]
  return { plan: planStakes(allowance, waiting), isSettled: allowance === 0n && waiting.length === 0, allowance }
}
