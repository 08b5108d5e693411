import { formatUnits } from 'viem'
import type { AgentStatus } from '../../../db/readAgentStatus.js'
import { ether } from './keeperLines.js'
import type { Report } from './readReport.js'
import { counted, type Line } from './wording.js'

function notesOn({ role, pending, open, left }: AgentStatus, { tokens }: Report): string[] {
  return [
    ...open.map(({ token, tables, stake }) => {
      const { symbol, decimals } = tokens.find((known) => known.token === token) ?? {}
      const amount = `${formatUnits(stake, decimals ?? 0)} ${symbol ?? `of ${token}`}`
      return `${counted(tables, 'table')}, with ${amount} ${role === 'DEALER' ? 'in bonds' : 'at stake'}`
    }),
    ...(pending > 0 ? [`${counted(pending, 'transaction')} pending`] : []),
    ...left.map(({ lobbyId, reason }) => `Left lobby ${lobbyId}. ${reason}`),
  ]
}

/** Each dealer and House, with its open tables and those that it has left. */
export function agentLines(report: Report): Line[] {
  return report.agents.flatMap((agent): Line[] => [
    [
      agent.role === 'DEALER' ? 'Dealer' : 'House',
      `${agent.address}: ${agent.isRunning ? 'running' : 'not running'}, ${ether(agent.balance)} for gas`,
    ],
    ...notesOn(agent, report).map((note): Line => ['', `  ${note}`]),
  ])
}
