import { hash } from 'node:crypto'
import type { LogTail } from '../../engine/index.js'
import { AT, type ChainLog, digestOf } from './chainLog.js'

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

const DIGEST_BYTES = AT.digestEnd - AT.digest

/** The engine's `nextDigest`, on bytes and in place. Digests are Latin-1 here, which costs least to make and compare. */
function digestAfter(previous: string, { bytes }: ChainLog): string | undefined {
  const claimed = bytes.toString('latin1', AT.digest, AT.digestEnd)
  bytes.write(previous, AT.digest, DIGEST_BYTES, 'latin1')
  const computed = hash('sha256', bytes, 'binary')
  bytes.write(claimed, AT.digest, DIGEST_BYTES, 'latin1')
  return computed.startsWith(claimed) ? claimed : undefined
}

/**
 * Picks out the logs that continue the digest chain from `tail`, up to a count of `limit`. They are ordered by their
 * own `seq`, so a provider's order, repeats and `logIndex` do not matter, and a stray from another fork is passed over.
 */
export function verifyLogs(tail: LogTail, offered: readonly ChainLog[], limit: bigint): Verified {
  let { count } = tail
  let digest = Buffer.from(tail.digest.slice(2), 'hex').toString('latin1')
  const logs: ChainLog[] = []
  const candidates = offered.filter(({ seq }) => seq >= count && seq < limit).sort((a, b) => Number(a.seq - b.seq))
  let gap: string | undefined
  for (const log of candidates) {
    if (log.seq < count) continue
    if (log.seq > count) {
      gap ??= `event ${count} is missing`
      break
    }
    const next = digestAfter(digest, log)
    gap = next ? undefined : `event ${count} does not match its digest`
    if (!next) continue
    logs.push(log)
    count += 1n
    digest = next
  }
  const last = logs.at(-1)
  return { logs, tail: last ? { count, digest: digestOf(last) } : tail, gap }
}
