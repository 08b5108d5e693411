import { type Address, encodeFunctionData, type Hex, size } from 'viem'
import { BATCHER_ADDRESS, batcherAbi } from '../../chain/batcher.js'
import type { Purse } from '../../db/keeperTables.js'
import type { Action, Task } from '../duty.js'
import { reserveFor } from '../tournaments/reserveFor.js'

/** A call that a simulation has allowed. The journal holds it as JSON. */
export type ReadyCall = {
  to: Address
  data: Hex
  /** The gas that it is expected to use, and the most that it is given. */
  gas: number
  limit: number
  isBatched: boolean
  /** Absent from the call that deploys the batcher, and from an errand. */
  duty?: CallDuty
  errand?: Errand
}

/** A call of the dealer or the House. It is no duty, and no budget of the keeper's pays for it. */
export type Errand = {
  kind: 'APPROVE' | 'JOIN' | 'START' | 'SEED' | 'DECK' | 'REVEAL' | 'MOVE'
  /** A step's id, or the amount that is approved or staked. */
  id: string
  /** Absent from an approval. */
  lobbyId?: string
  game?: Address
  /** Only of an approval or an entry. */
  token?: Address
}

export type CallDuty = Pick<Task, 'step' | 'phase' | 'tournamentId'> & {
  id: string
  lobbyId: string
  game: Address
  purse: Purse
  action: Action
}

/** A transaction, but for its nonce and fees. */
export type Packed = { to: Address; data: Hex; gasLimit: number; gas: number }

export const TRANSACTION_GAS = 21_000
/** The batcher's own work for a call, and its reserve for reporting one. */
const BATCHER_GAS = 6000
/**
 * What a call in a batch is given beyond what it used in rehearsal. There another may have warmed its storage, and
 * the hub wants 310,000 at hand before it parks a payout.
 */
const SPARE_GAS = 400_000

export const limitInBatch = (gasUsed: number): number => gasUsed + Math.ceil(gasUsed / 8) + SPARE_GAS

function calldataGas(data: Hex): number {
  const zeros = Buffer.from(data.slice(2), 'hex').filter((byte) => byte === 0).length
  return 4 * zeros + 16 * (size(data) - zeros)
}

export const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0)

/** What a batch must have at hand for its calls' reserves. Only one result of a tournament can end its round. */
export function reserveOf(calls: readonly Pick<ReadyCall, 'duty'>[]): number {
  const reserves = calls.flatMap(({ duty }) => (duty ? [[duty.tournamentId, reserveFor(duty.action)] as const] : []))
  return sumOf([...new Map(reserves.filter(([, gas]) => gas > 0)).values()])
}

/** One call goes to its contract, batched ones through the batcher, and none is a no-op from `sender` to itself. */
export function packCalls(calls: readonly ReadyCall[], sender: Address): Packed {
  const [first] = calls
  if (!first) return { to: sender, data: '0x', gasLimit: TRANSACTION_GAS, gas: TRANSACTION_GAS }
  if (!first.isBatched) return { to: first.to, data: first.data, gasLimit: first.limit, gas: first.gas }

  const args = [calls.map(({ to, limit, data }) => ({ target: to, gas: limit, data }))] as const
  const data = encodeFunctionData({ abi: batcherAbi, functionName: 'run', args })
  const inner = sumOf(calls.map(({ gas }) => gas))
  const gas = TRANSACTION_GAS + calldataGas(data) + inner
  // Unused gas is not paid for. This leaves the last call its whole limit, even after another has burnt all of its own.
  const spare = Math.ceil(inner / 6) + BATCHER_GAS * calls.length + Math.ceil(2.1 * SPARE_GAS)
  return { to: BATCHER_ADDRESS, data, gasLimit: gas + spare + reserveOf(calls), gas }
}

/** Splits a total by weights, exactly: the first takes what rounding leaves. */
export function shareOut(total: bigint, weights: readonly number[]): bigint[] {
  const all = BigInt(sumOf(weights))
  const shares = weights.map((weight) => (all > 0n ? (total * BigInt(weight)) / all : 0n))
  const rest = total - shares.reduce((sum, share) => sum + share, 0n)
  const first = Math.max(
    weights.findIndex((weight) => weight > 0),
    0,
  )
  return shares.map((share, index) => (index === first ? share + rest : share))
}
