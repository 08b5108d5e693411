import { formatEther } from 'viem'
import type { Agent, OpenTable } from './agent.js'

/** What an agent has to join with: gas money, and the table's token less what it has set aside and not yet posted. */
export type Means = { gas: bigint; tokens: bigint }

/** Why an agent cannot take one more table beside those that are open. Without `means`, only its limits are asked. */
export function whyNoRoom(
  { policy, whyFull }: Pick<Agent, 'policy' | 'whyFull'>,
  wanted: OpenTable,
  open: readonly OpenTable[],
  means?: Means,
): string | undefined {
  if (open.length >= policy.maxTables) return `It is at its maxTables of ${policy.maxTables}`
  const full = whyFull?.(wanted, open)
  if (full || !means) return full
  if (means.gas < policy.lowBalance) return `Its gas money is under its lowBalance of ${formatEther(policy.lowBalance)}`
  return means.tokens < wanted.stake ? `It does not have ${wanted.stake} of the token to spare` : undefined
}
