import type { Hex } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import { RpcError } from '../../chain/rpcErrors.js'

/** What gas costs now, in wei. A chain with no base fee has only a `tip`, which is its gas price. */
export type Market = { block: bigint; gasLimit: number; baseFee: bigint | undefined; tip: bigint }

export type Fees = { maxFeePerGas: bigint; maxPriorityFeePerGas: bigint }

export const least = (first: bigint, ...rest: bigint[]): bigint => rest.reduce((a, b) => (a - b < 0n ? a : b), first)
const most = (a: bigint, b: bigint): bigint => -least(-a, -b)

export const priceOf = ({ baseFee = 0n, tip }: Market): bigint => baseFee + tip

export async function readMarket(rpc: Rpc): Promise<Market> {
  const isUnknownMethod = (error: unknown): boolean => error instanceof RpcError
  const [head, gasPrice, suggestedTip] = await Promise.all([
    rpc.request<{ number: Hex; gasLimit: Hex; baseFeePerGas?: Hex | null } | null>('eth_getBlockByNumber', [
      'latest',
      false,
    ]),
    rpc.request<Hex>('eth_gasPrice').then(BigInt),
    rpc
      .request<Hex>('eth_maxPriorityFeePerGas', [], { isFinal: isUnknownMethod })
      .then(BigInt)
      .catch(() => undefined),
  ])
  if (!head) throw new Error('The provider has no latest block')
  const limits = { block: BigInt(head.number), gasLimit: Number(head.gasLimit) }
  if (!head.baseFeePerGas) return { ...limits, baseFee: undefined, tip: gasPrice }
  // A node's gas price is the tip that it suggests, on the base fee of its last block or of its next.
  const lastBaseFee = BigInt(head.baseFeePerGas)
  const tip = most(suggestedTip ?? gasPrice - lastBaseFee, 1n)
  return { ...limits, baseFee: most(lastBaseFee, gasPrice - tip), tip }
}

/** With room for the base fee to double, and never above `cap`. */
export function firstFees({ baseFee = 0n, tip }: Market, cap: bigint): Fees {
  const maxFeePerGas = least(2n * baseFee + tip, cap)
  return { maxFeePerGas, maxPriorityFeePerGas: least(tip, maxFeePerGas) }
}

/** Fees that replace `last` in a node's pool, which wants a tenth more of both. `undefined` if `cap` leaves no room. */
export function raisedFees(last: Fees, market: Market, cap: bigint): Fees | undefined {
  const today = firstFees(market, cap)
  const raise = (field: keyof Fees): bigint => most(last[field] + last[field] / 8n + 1n, today[field])
  const maxFeePerGas = least(raise('maxFeePerGas'), cap)
  const raised = { maxFeePerGas, maxPriorityFeePerGas: least(raise('maxPriorityFeePerGas'), maxFeePerGas) }
  const isEnough = (field: keyof Fees): boolean =>
    raised[field] > last[field] && raised[field] * 10n >= last[field] * 11n
  return isEnough('maxFeePerGas') && isEnough('maxPriorityFeePerGas') ? raised : undefined
}
