import { type Address, type Hex, numberToHex, sha256 } from 'viem'
import { padAddress } from '../padAddress.js'
import type { RawLog } from './decodeHubEvent.js'

/** Where a contract's log stands: how many events it has, and the last one's digest. `logTail()` returns the same. */
export type LogTail = { count: bigint; digest: Hex }

const truncate = (hash: Hex): Hex => hash.slice(0, 2 + 24 * 2) as Hex

/** The tail of a contract that has logged nothing. */
export function emptyTail(chainId: number, contract: Address): LogTail {
  const digest = truncate(sha256(`${numberToHex(chainId, { size: 32 })}${padAddress(contract).slice(2)}`))
  return { count: 0n, digest }
}

/**
 * The digest that a log must carry to follow `previous`. It covers the topics, the block number and all the data.
 *
 * @param hash SHA-256, for a caller that has a faster one than the portable default.
 * @example
 * const follows = nextDigest(tail.digest, log) === decodeStamp(log.data).digest
 */
export function nextDigest(
  previous: Hex,
  log: RawLog & { blockNumber: bigint },
  hash: (message: Hex) => Hex = sha256,
): Hex {
  const topics = log.topics.map((topic) => topic.slice(2)).join('')
  const block = log.blockNumber.toString(16).padStart(64, '0')
  // The digest's own 24 bytes open the second word.
  const data = `${log.data.slice(2, 66)}${previous.slice(2)}${log.data.slice(66 + 24 * 2)}`
  return truncate(hash(`0x${topics}${block}${data}`))
}
