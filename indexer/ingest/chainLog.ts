import type { Address, Hex } from 'viem'

/** A log as a provider gave it: well formed, in lower case, and not yet trusted. */
export type ChainLog = {
  seq: bigint
  blockNumber: bigint
  blockHash: Hex
  transactionHash: Hex
  topics: [Hex, Hex]
  data: Hex
}

/** Some of the hub's logs, in any order, said to be all that there are in the blocks up to `toBlock`. */
export type LogPage = { logs: ChainLog[]; toBlock: bigint }

export type BlockRange = { fromBlock: bigint; toBlock: bigint }

const WORD = 64
const isHash = (value: unknown): value is string => typeof value === 'string' && /^0x[0-9a-f]{64}$/i.test(value)
const lower = (text: string): Hex => text.toLowerCase() as Hex

/**
 * `undefined` for anything that cannot be a live log of the hub. Dropping it is safe: if it was one, the digest chain
 * shows the gap. That chain also checks the topics and the data, so only their form is checked here.
 */
export function parseLog(raw: unknown, hub: Address): ChainLog | undefined {
  const { address, removed, blockNumber, blockHash, transactionHash, topics, data } = Object(raw)
  if (removed || typeof address !== 'string' || lower(address) !== hub) return undefined
  if (!isHash(blockHash) || !isHash(transactionHash) || !Number.isSafeInteger(Number(blockNumber ?? undefined)))
    return undefined
  if (!Array.isArray(topics) || topics.length !== 2 || !isHash(topics[0]) || !isHash(topics[1])) return undefined
  if (typeof data !== 'string' || data.length < 2 + 3 * WORD || data.length % WORD !== 2) return undefined
  const seq = Number(data.slice(0, 2 + WORD))
  if (!Number.isSafeInteger(seq)) return undefined
  return {
    seq: BigInt(seq),
    blockNumber: BigInt(Number(blockNumber)),
    blockHash: lower(blockHash),
    transactionHash: lower(transactionHash),
    topics: [lower(topics[0]), lower(topics[1])],
    data: lower(data),
  }
}

export function parseLogs(raw: unknown, hub: Address): ChainLog[] {
  if (!Array.isArray(raw)) throw new Error('The provider answered a request for logs with something that is no list')
  return raw.map((log) => parseLog(log, hub)).filter((log) => log !== undefined)
}
