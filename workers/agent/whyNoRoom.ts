import { formatEther } from 'viem'
import type { Agent, OpenTable } from './agent.js'

/** What an agent has to join with: gas money, and the table's token less what it has set aside and not yet posted. */
export type Means = { gas: bigint; gasPrice: bigint; tokens: bigint }

/** Why an agent cannot take one more table beside those that are open. Without `means`, only its limits are asked. */
export function whyNoRoom(
  { policy, mostGas, whyFull }: Pick<Agent, 'policy' | 'mostGas' | 'whyFull'>,
  wanted: OpenTable,
  open: readonly OpenTable[],
  means?: Means,
): string | undefined {
  if (open.length >= policy.maxTables) return `It is at its maxTables of ${policy.maxTables}`
  const full = whyFull?.(wanted, open)
  if (full || !means) return full
  if (means.gas < policy.lowBalance) return `Its gas money is under its lowBalance of ${formatEther(policy.lowBalance)}`
  // A key that runs dry forfeits every table, so each must be paid for before it is taken.
  if (means.gas < policy.lowBalance + BigInt(open.length + 1) * mostGas * means.gasPrice)
    return `Its gas money could not see ${open.length + 1} tables through their longest matches`
  return means.tokens < wanted.stake ? `It does not have ${wanted.stake} of the token to spare` : undefined
}
