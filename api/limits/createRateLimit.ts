import { LRUCache } from 'lru-cache'

/** How many seconds of its rate a client may spend at once. */
const BURST_SECONDS = 5
/** A client that is forgotten starts again with a whole burst, so the bound errs towards serving. */
const MAX_CLIENTS = 100_000

/** Counts a client's request. Gives 0 if it may go ahead, and else the milliseconds until one may. */
export type RateLimit = (client: string) => number

/** A token bucket for each client. A refused request takes no token. */
export function createRateLimit(perSecond: number, now: () => number = () => performance.now()): RateLimit {
  if (perSecond === 0) return () => 0
  const burst = perSecond * BURST_SECONDS
  // With `max`, the cache would allocate all of its slots at once.
  const buckets = new LRUCache<string, { tokens: number; at: number }>({
    maxSize: MAX_CLIENTS,
    sizeCalculation: () => 1,
  })
  return (client) => {
    const at = now()
    let bucket = buckets.get(client)
    if (!bucket) {
      bucket = { tokens: burst, at }
      buckets.set(client, bucket)
    }
    bucket.tokens = Math.min(burst, bucket.tokens + ((at - bucket.at) * perSecond) / 1000)
    bucket.at = at
    if (bucket.tokens < 1) return ((1 - bucket.tokens) * 1000) / perSecond
    bucket.tokens--
    return 0
  }
}
