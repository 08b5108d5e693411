import { type Address, decodeFunctionData, type Hex, numberToHex, parseEventLogs, type RpcLog } from 'viem'
import { BATCHER_ADDRESS, batcherAbi } from '../../chain/batcher.js'
import type { Rpc } from '../../chain/createRpc.js'

export type SentCall = { to: Address; data: Hex; hasFailed: boolean }

/** A mined transaction, with a batch taken apart. A no-op has no calls. */
export type Sent = { hash: Hex; from: Address; blockNumber: bigint; gasUsed: bigint; calls: SentCall[] }

type Transaction = { hash: Hex; from: Address; to: Address; input: Hex }
type Receipt = { status: Hex; gasUsed: Hex; logs: RpcLog[] }

const lower = (address: Address): Address => address.toLowerCase() as Address

function callsOf({ to, input }: Transaction, { status, logs }: Receipt): SentCall[] {
  const hasReverted = status !== '0x1'
  if (to !== lower(BATCHER_ADDRESS)) return input === '0x' ? [] : [{ to, data: input, hasFailed: hasReverted }]
  const failures = parseEventLogs({ abi: batcherAbi, eventName: 'CallFailed', logs }).map(({ args }) => args.index)
  return decodeFunctionData({ abi: batcherAbi, data: input }).args[0].map(({ target, data }, index) => ({
    to: lower(target),
    data,
    hasFailed: hasReverted || failures.includes(BigInt(index)),
  }))
}

/** All that these accounts have had mined on the node's present chain, in order. */
export async function readSent(rpc: Rpc, senders: readonly Address[], fromBlock = 1n): Promise<Sent[]> {
  const sent: Sent[] = []
  const head = BigInt(await rpc.request<Hex>('eth_blockNumber'))
  for (let blockNumber = fromBlock; blockNumber <= head; blockNumber++) {
    const params = [numberToHex(blockNumber), true]
    const { transactions } = await rpc.request<{ transactions: Transaction[] }>('eth_getBlockByNumber', params)
    for (const transaction of transactions.filter(({ from }) => senders.includes(from))) {
      const { hash, from } = transaction
      const receipt = await rpc.request<Receipt>('eth_getTransactionReceipt', [hash])
      sent.push({ hash, from, blockNumber, gasUsed: BigInt(receipt.gasUsed), calls: callsOf(transaction, receipt) })
    }
  }
  return sent
}
