import { createHash } from 'node:crypto'
import type { Hex } from 'viem'
import { decodeStamp, type LogTail, nextDigest } from '../../engine/index.js'
import type { ChainLog } from './chainLog.js'

/** What was fetched is not the hub's log. Fetching again, perhaps elsewhere, is the cure. */
export class BrokenLog extends Error {
  override name = 'BrokenLog'
}

export type Verified = {
  /** The logs that continue the chain, in order. */
  logs: ChainLog[]
  tail: LogTail
  /** Why the chain stops short of a log that was offered, if it does. */
  gap: string | undefined
}

// Bytes that are not hex end the conversion early, which changes the hash.
const sha256 = (message: Hex): Hex => `0x${createHash('sha256').update(message.slice(2), 'hex').digest('hex')}`

/**
 * Picks out the logs that continue the digest chain from `tail`, up to a count of `limit`. They are ordered by their
 * own `seq`, so a provider's order, repeats and `logIndex` do not matter, and a stray from another fork is passed over.
 */
export function verifyLogs(tail: LogTail, offered: readonly ChainLog[], limit: bigint): Verified {
  let { count, digest } = tail
  const logs: ChainLog[] = []
  const candidates = offered.filter(({ seq }) => seq >= count && seq < limit).sort((a, b) => Number(a.seq - b.seq))
  let gap: string | undefined
  for (const log of candidates) {
    if (log.seq < count) continue
    if (log.seq > count) {
      gap ??= `event ${count} is missing`
      break
    }
    const claimed = decodeStamp(log.data).digest
    const follows = nextDigest(digest, log, sha256) === claimed
    gap = follows ? undefined : `event ${count} does not match its digest`
    if (!follows) continue
    logs.push(log)
    count += 1n
    digest = claimed
  }
  return { logs, tail: { count, digest }, gap }
}
