import { type Address, type Hex, isHex } from 'viem'
import type { RawLog } from '../../engine/index.js'

/** A log of a hub that we did not write, in lower case. */
export type ForeignLog = RawLog & {
  blockNumber: bigint
  blockHash: Hex
  transactionHash: Hex
  transactionIndex: number
  logIndex: number
}

const lower = (text: Hex): Hex => text.toLowerCase() as Hex

/** No digest would show that one had been dropped, so a log that is malformed is a fault of the provider. */
function parse(raw: unknown): ForeignLog {
  const { topics, data, blockNumber, blockHash, transactionHash, transactionIndex, logIndex } = Object(raw)
  const parts = [data, blockNumber, blockHash, transactionHash, transactionIndex, logIndex]
  if (!Array.isArray(topics) || ![...topics, ...parts].every((part) => isHex(part))) {
    throw new Error('The provider answered with a malformed log')
  }
  return {
    topics: topics.map(lower),
    data: lower(data),
    blockNumber: BigInt(blockNumber),
    blockHash: lower(blockHash),
    transactionHash: lower(transactionHash),
    transactionIndex: Number(transactionIndex),
    logIndex: Number(logIndex),
  }
}

/** The hub's live logs in a provider's answer, each once, in chain order. */
export function parseForeignLogs(raw: unknown, hub: Address): ForeignLog[] {
  if (!Array.isArray(raw)) throw new Error('The provider answered a request for logs with something that is no list')
  const logs = raw.filter((log) => !log?.removed && (log?.address?.toLowerCase?.() ?? hub) === hub).map(parse)
  const distinct = new Map(logs.map((log) => [`${log.blockHash}${log.transactionHash}${log.logIndex}`, log]))
  // Some chains number logs within their transaction.
  return [...distinct.values()].sort(
    (a, b) =>
      Number(a.blockNumber - b.blockNumber) || a.transactionIndex - b.transactionIndex || a.logIndex - b.logIndex,
  )
}
