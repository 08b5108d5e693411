import { type Hex, numberToHex } from 'viem'
import type { RequestOptions, Rpc } from './createRpc.js'

export type BlockRef = { number: bigint; hash: Hex }
export type Head = BlockRef & { parentHash: Hex; timestamp: bigint }

const isHash = (value: unknown): value is string => typeof value === 'string' && /^0x[0-9a-f]{64}$/i.test(value)
const isQuantity = (value: unknown): value is string => typeof value === 'string' && /^0x[0-9a-f]{1,15}$/i.test(value)

/** A block or a `newHeads` notification as a head; `undefined` if it is neither. */
export function parseHead(block: unknown): Head | undefined {
  const { number, hash, parentHash, timestamp } = (block ?? {}) as Record<string, unknown>
  if (!isQuantity(number) || !isQuantity(timestamp) || !isHash(hash) || !isHash(parentHash)) return undefined
  return {
    number: BigInt(number),
    hash: hash.toLowerCase() as Hex,
    parentHash: parentHash.toLowerCase() as Hex,
    timestamp: BigInt(timestamp),
  }
}

/** Throws if the node does not have the block. That says nothing of the chain: the node may only be behind. */
export async function getBlock(rpc: Rpc, at: bigint | 'latest' | 'finalized', options?: RequestOptions): Promise<Head> {
  const tag = typeof at === 'bigint' ? numberToHex(at) : at
  const head = parseHead(await rpc.request('eth_getBlockByNumber', [tag, false], options))
  if (head && (typeof at !== 'bigint' || head.number === at)) return head
  throw new Error(`The provider does not have block ${at} yet`)
}
