import { type Address, decodeAbiParameters, getAbiItem, type Hex } from 'viem'
import { batcherAbi } from '../../chain/batcher.js'
import type { Rpc } from '../../chain/createRpc.js'
import { explainRevert } from '../perform/explainRevert.js'
import { type Broadcast, callsIn, type Entry, type Fate } from './journal.js'

export type Receipt = {
  status: Hex
  to: Address
  blockNumber: Hex
  blockHash: Hex
  gasUsed: Hex
  effectiveGasPrice?: Hex
  l1Fee?: Hex | null
  logs: { address: Address; data: Hex }[]
}

/** A preconfirmation, with no block hash yet, is no receipt. */
export async function readReceipt(rpc: Rpc, hash: Hex): Promise<Receipt | undefined> {
  const receipt = await rpc.request<Partial<Receipt> | null>('eth_getTransactionReceipt', [hash])
  return receipt?.blockNumber && receipt.blockHash && BigInt(receipt.blockHash) > 0n ? (receipt as Receipt) : undefined
}

const callFailed = getAbiItem({ abi: batcherAbi, name: 'CallFailed' })

/** Why calls of a batch failed, by their places in it. */
function failuresIn({ to, logs }: Receipt): Map<number, string> {
  const own = logs.filter(({ address }) => address.toLowerCase() === to.toLowerCase())
  return new Map(
    own.map(({ data }) => {
      const [index, isStarved, reason] = decodeAbiParameters(callFailed.inputs, data)
      const why = isStarved
        ? 'Its batch ran out of gas'
        : `It reverted in its batch: ${explainRevert(reason, 'no reason')}`
      return [Number(index), why]
    }),
  )
}

/** What a receipt says of each duty of a transaction. */
export function fateOf(entry: Entry, version: Broadcast & { maxFeePerGas: bigint }, receipt: Receipt): Fate {
  const calls = callsIn(entry, version)
  const [succeeded, gasUsed] = [BigInt(receipt.status) === 1n, BigInt(receipt.gasUsed)]
  const failures = calls[0]?.isBatched ? failuresIn(receipt) : new Map<number, string>()
  const cost = gasUsed * BigInt(receipt.effectiveGasPrice ?? version.maxFeePerGas) + BigInt(receipt.l1Fee ?? 0)
  const block = { blockNumber: BigInt(receipt.blockNumber), blockHash: receipt.blockHash }

  return {
    status: 'MINED',
    mined: { hash: version.hash, ...block, gasUsed, cost, calls },
    outcomeOf({ id }) {
      const index = calls.findIndex(({ duty }) => duty?.id === id)
      if (index < 0) return { status: 'MOOT', reason: 'It was taken back before it was mined, as stale or too dear' }
      const reason = succeeded ? failures.get(index) : 'It reverted when mined: someone else may have acted first'
      // Losing a race is routine, and a call that goes on failing is reported as stuck.
      return reason ? { status: 'FAILED', reason, isWarnedOf: true } : { status: 'DONE' }
    },
  }
}
