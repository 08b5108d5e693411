import { formatEther, formatGwei } from 'viem'
import type { KeeperPolicy } from '../policy/keeperPolicy.js'
import { firstFees, least, type Market, priceOf } from './fees.js'
import { type Packed, type ReadyCall, shareOut } from './packCalls.js'

export type Budgets = Pick<KeeperPolicy, 'callBudget' | 'lobbyBudget' | 'dayBudget'> &
  Partial<Pick<KeeperPolicy, 'tournamentBudget'>>
export type BudgetedCall = ReadyCall & { budgets: Budgets }

export type PricedCall = BudgetedCall & {
  /** The highest fee at which it stays within its own budget and the cap. */
  maxFeePerGas: bigint
  /** Its share of the transaction's expected gas, at the highest fee that is first offered. */
  cost: bigint
  /** Why it cannot be sent at today's price. */
  tooDear: string | undefined
}

/** Each call's share of a transaction's gas and L1 data fee, against its budget. */
export function priceCalls(
  calls: readonly BudgetedCall[],
  { packed, l1Fee, market, cap }: { packed: Packed; l1Fee: bigint; market: Market; cap: bigint },
): PricedCall[] {
  const weights = calls.map(({ gas }) => gas)
  const [gasShares, l1Shares] = [shareOut(BigInt(packed.gas), weights), shareOut(l1Fee, weights)]
  const price = priceOf(market)

  return calls.map((call, index) => {
    const [gas, l1] = [gasShares[index] ?? 1n, l1Shares[index] ?? 0n]
    const { callBudget } = call.budgets
    const maxFeePerGas = least(cap, callBudget > l1 ? (callBudget - l1) / gas : 0n)
    const overCap = price > cap ? `Gas costs more than the maxFeePerGas of ${formatGwei(cap)} gwei` : undefined
    const overBudget = price > maxFeePerGas ? `It would pass the callBudget of ${formatEther(callBudget)}` : undefined
    const cost = gas * firstFees(market, maxFeePerGas).maxFeePerGas + l1
    return { ...call, maxFeePerGas, cost, tooDear: overCap ?? overBudget }
  })
}
