import { setTimeout as sleep } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import pLimit from 'p-limit'
import type { Address } from 'viem'
import type { LobbyHeader } from '../../engine/index.js'
import { describeError } from '../../engine/printable.js'
import type { WarnOnce } from '../createWarnOnce.js'

type Skips = Map<Address, number>
type Count = (lobby: LobbyHeader, players: readonly Address[]) => Promise<Skips>

const REMEMBERED_STATES = 10_000
const COUNTS_AT_ONCE = 8
/** How long the first plan that asks waits for a count. A slower one serves a later plan. */
const PATIENCE_MS = 500
/** Each failure makes the transport back off for every caller, so it is not repeated at each plan. */
const RETRY_MS = 5000

/** Counts once for each state. A count that is slow or has failed reads as `undefined`, and holds up no other lobby. */
export function createSkipCounter(
  count: Count,
  warnOnce: WarnOnce,
): (lobby: LobbyHeader, players: readonly Address[]) => Promise<Skips | undefined> {
  const counted = new LRUCache<string, { skips?: Skips }>({ max: REMEMBERED_STATES })
  const limit = pLimit(COUNTS_AT_ONCE)

  return async (lobby, players) => {
    const key = [lobby.id, lobby.stateDigest, ...players].join()
    const known = counted.get(key)
    if (known) return known.skips
    counted.set(key, {})
    const counting = limit(count, lobby, players).then(
      (skips) => counted.set(key, { skips }),
      (error) => {
        counted.set(key, {}, { ttl: RETRY_MS })
        warnOnce(
          `Skips in game ${lobby.game} cannot be counted, so the keeper waits for forfeits: ${describeError(error)}`,
        )
      },
    )
    await Promise.race([counting, sleep(PATIENCE_MS, undefined, { ref: false })])
    return counted.get(key)?.skips
  }
}
