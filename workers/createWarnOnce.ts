import { LRUCache } from 'lru-cache'
import type { Logger } from 'pino'

export type WarnOnce = (message: string) => void

const REMINDER_MS = 3_600_000

/** For a problem that every duty runs into until the operator acts: each message is logged once an hour at most. */
export function createWarnOnce(log: Pick<Logger, 'warn'>): WarnOnce {
  const recent = new LRUCache<string, true>({ max: 1000, ttl: REMINDER_MS })
  return (message) => {
    if (recent.has(message)) return
    recent.set(message, true)
    log.warn(message)
  }
}
