import { setTimeout as sleep } from 'node:timers/promises'
import { type Address, type Hex, keccak256, type LocalAccount, numberToHex } from 'viem'
import type { Rpc } from './createRpc.js'
import { isExecutionFailure, RpcError, revertData } from './rpcErrors.js'

/** With no `to`, a deployment. */
export type Call = { to?: Address; data: Hex }
export type Simulation =
  { ok: true; estimate: bigint; gas: bigint } | { ok: false; data: Hex | undefined; message: string }
export type Receipt = { hash: Hex; succeeded: boolean; gasUsed: bigint; blockNumber: bigint }
export type Signed = { hash: Hex; raw: Hex }

/** Whether a node refused because the sender cannot pay for the gas. */
export function isUnfunded(error: unknown): boolean {
  return error instanceof RpcError && !revertData(error) && /insufficient (funds|balance for)/i.test(error.message)
}

/**
 * Runs a call on top of the pending block, at no cost. The pending block has the time at which the call would be
 * mined, and can read the hash of the latest one.
 */
export async function simulate(
  rpc: Rpc,
  from: Address,
  call: Call,
  at: 'pending' | 'latest' = 'pending',
): Promise<Simulation> {
  try {
    const isFinal = (error: unknown): boolean => isExecutionFailure(error) || isUnfunded(error)
    const gas = BigInt(
      await rpc.request<Hex>('eth_estimateGas', [{ from, to: call.to, data: call.data }, at], { isFinal }),
    )
    // The state may change a little before it is mined: a fee's slot emptied, a longer search for a curve point.
    return { ok: true, estimate: gas, gas: gas + gas / 4n + 30_000n }
  } catch (error) {
    if (!(error instanceof RpcError) || !isExecutionFailure(error)) throw error
    return { ok: false, data: revertData(error), message: error.message }
  }
}

export async function nextNonce(rpc: Rpc, address: Address, at: 'pending' | 'latest' = 'pending'): Promise<number> {
  return Number(await rpc.request<Hex>('eth_getTransactionCount', [address, at]))
}

/** Signs at today's fees, with room for the base fee to double. */
export async function sign(
  rpc: Rpc,
  account: LocalAccount,
  transaction: Call & { chainId: number; nonce: number; gas: bigint },
): Promise<Signed> {
  const [block, gasPrice] = await Promise.all([
    rpc.request<{ baseFeePerGas?: Hex } | null>('eth_getBlockByNumber', ['latest', false]),
    rpc.request<Hex>('eth_gasPrice').then(BigInt),
  ])
  // A node's gas price is the base fee plus the tip that it suggests.
  const baseFee = block?.baseFeePerGas === undefined ? undefined : BigInt(block.baseFeePerGas)
  const tip = baseFee !== undefined && gasPrice > baseFee ? gasPrice - baseFee : 1n
  const fees = baseFee === undefined ? { gasPrice } : { maxPriorityFeePerGas: tip, maxFeePerGas: 2n * baseFee + tip }
  const raw = await account.signTransaction({ ...transaction, ...fees })
  return { raw, hash: keccak256(raw) }
}

/** A node that has the transaction already, perhaps from a try whose answer was lost, counts as having taken it. */
export async function broadcast(rpc: Rpc, { raw, hash }: Signed): Promise<void> {
  try {
    await rpc.request('eth_sendRawTransaction', [raw], { isFinal: (error) => error instanceof RpcError })
  } catch (error) {
    if (!(error instanceof RpcError) || !(await rpc.request('eth_getTransactionByHash', [hash]))) throw error
  }
}

export async function getReceipt(rpc: Rpc, hash: Hex): Promise<Receipt | undefined> {
  type Raw = { status: Hex; gasUsed: Hex; blockNumber: Hex | null } | null
  const receipt = await rpc.request<Raw>('eth_getTransactionReceipt', [hash])
  if (!receipt?.blockNumber) return undefined
  const succeeded = receipt.status === numberToHex(1)
  return { hash, succeeded, gasUsed: BigInt(receipt.gasUsed), blockNumber: BigInt(receipt.blockNumber) }
}

/** Throws if the transaction is not mined in time. It may still be mined later. */
export async function waitForReceipt(
  rpc: Rpc,
  hash: Hex,
  { timeoutMs, signal }: { timeoutMs: number; signal?: AbortSignal },
): Promise<Receipt> {
  const deadline = Date.now() + timeoutMs
  for (let pauseMs = 10; Date.now() < deadline; pauseMs = Math.min(pauseMs * 2, 1000)) {
    await sleep(pauseMs, undefined, { signal })
    const receipt = await getReceipt(rpc, hash)
    if (receipt) return receipt
  }
  throw new Error(`Transaction ${hash} was not mined within ${timeoutMs / 1000} s`)
}
