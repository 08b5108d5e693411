import type { Address, Hex } from 'viem'
import type { RawLog } from '../../engine/index.js'

/** A log as a provider gave it: well formed, and not yet trusted. */
export type ChainLog = {
  seq: bigint
  blockNumber: bigint
  blockHash: Hex
  transactionHash: Hex
  /**
   * What the digest covers, in words: two topics, the block's number and the data. All else is read from here, so what
   * is stored is what was verified.
   */
  bytes: Buffer
  /** Only on a log of the tournaments: it comes after that many of the hub's. */
  hubEventCount?: bigint
}

/** Some of the hub's logs, in any order, said to be all that there are in the blocks up to `toBlock`. */
export type LogPage<Log = ChainLog> = { logs: Log[]; toBlock: bigint }

export type BlockRange = { fromBlock: bigint; toBlock: bigint }

const WORD = 32
const ZERO_WORD = new Uint8Array(WORD)
/** Where things are in `bytes`. The data opens with its stamp: `seq`, the digest and the time. A tournament's has one more word. */
export const AT = {
  selector: 0,
  subject: 32,
  block: 64,
  data: 96,
  digest: 128,
  digestEnd: 152,
  time: 160,
  hubEventCount: 192,
} as const

const isWord = (value: unknown): value is string => typeof value === 'string' && value.length === 2 + 2 * WORD
const isHash = (value: unknown): value is string => isWord(value) && /^0x[0-9a-fA-F]+$/.test(value)
const isBlockNumber = (value: number): boolean => Number.isInteger(value) && value >= 0 && value < 2 ** 48
const lower = (text: string): Hex => text.toLowerCase() as Hex

export const hexAt = ({ bytes }: ChainLog, from: number, to?: number): Hex => `0x${bytes.toString('hex', from, to)}`

/** The word at `at`, which holds at most 64 bits. */
export const uint64At = (bytes: Buffer, at: number): bigint => bytes.readBigUInt64BE(at + WORD - 8)

export const digestOf = (log: ChainLog): Hex => hexAt(log, AT.digest, AT.digestEnd)

export const toRawLog = (log: ChainLog): RawLog => ({
  topics: [hexAt(log, AT.selector, AT.subject), hexAt(log, AT.subject, AT.block)],
  data: hexAt(log, AT.data),
})

/** `undefined` unless all of it is hex: a conversion stops at the first character that is not. */
function toBytes(selector: string, subject: string, block: number, data: string): Buffer | undefined {
  const bytes = Buffer.allocUnsafe(AT.data + (data.length - 2) / 2)
  bytes.set(ZERO_WORD, AT.block)
  bytes.writeUIntBE(block, AT.data - 6, 6)
  const written =
    bytes.write(selector.slice(2), AT.selector, 'hex') +
    bytes.write(subject.slice(2), AT.subject, 'hex') +
    bytes.write(data.slice(2), AT.data, 'hex')
  return written === bytes.length - WORD ? bytes : undefined
}

/**
 * `undefined` for anything that cannot be a live log of the hub. Dropping it is safe: if it was one, the digest chain
 * shows the gap. That chain also checks the topics and the data, so only their form is checked here.
 */
export function parseLog(raw: unknown, hub: Address): ChainLog | undefined {
  const { address, removed, blockNumber, blockHash, transactionHash, topics, data } = Object(raw)
  if (removed || (address !== hub && (typeof address !== 'string' || lower(address) !== hub))) return undefined
  const block = Number(blockNumber ?? undefined)
  if (!isHash(blockHash) || !isHash(transactionHash) || !isBlockNumber(block)) return undefined
  if (!Array.isArray(topics) || topics.length !== 2 || !isWord(topics[0]) || !isWord(topics[1])) return undefined
  if (typeof data !== 'string' || data.length < 2 + 6 * WORD || data.length % (2 * WORD) !== 2) return undefined
  const bytes = toBytes(topics[0], topics[1], block, data)
  if (!bytes) return undefined
  return {
    seq: uint64At(bytes, AT.data),
    blockNumber: BigInt(block),
    blockHash: lower(blockHash),
    transactionHash: lower(transactionHash),
    bytes,
  }
}

export function parseLogs(raw: unknown, hub: Address): ChainLog[] {
  if (!Array.isArray(raw)) throw new Error('The provider answered a request for logs with something that is no list')
  return raw.map((log) => parseLog(log, hub)).filter((log) => log !== undefined)
}
