import type { LogSlice } from '../db/readLog.js'
import { decodeHubEvent, type LogEntry } from '../engine/index.js'
import { type ChainLog, toRawLog } from './ingest/chainLog.js'

/** Events on their way from ingest to the projection of the same term, which then need not read them back. */
export type HandOver = {
  /** Whole blocks that have just been committed to the log. */
  add(logs: readonly ChainLog[]): void
  /** The events that follow a position, if they are here. Each is given once. */
  take(position: bigint): LogSlice | undefined
  /** Call it before the log is cut. */
  clear(): void
}

/** What waits for a projection that is stuck or busy. Beyond this it reads the database. */
const MAX_WAITING_EVENTS = 20_000
/** A batch is whole stretches, and ends with the one that brings it to this size. */
const EVENTS_PER_BATCH = 10_000

export function createHandOver(): HandOver {
  let stretches: (readonly ChainLog[])[] = []
  return {
    add(logs) {
      const waiting = stretches.reduce((count, stretch) => count + stretch.length, 0)
      if (logs.length > 0 && waiting < MAX_WAITING_EVENTS) stretches.push(logs)
    },
    take(position) {
      // An event's position is its `seq` plus one, so the next one wanted has `seq === end`.
      let end = position
      const entries: LogEntry[] = []
      while (entries.length < EVENTS_PER_BATCH && (stretches[0]?.[0]?.seq ?? end + 1n) <= end) {
        for (const log of stretches.shift() ?? []) {
          if (log.seq !== end) continue
          end += 1n
          const event = decodeHubEvent(toRawLog(log))
          const { blockNumber, transactionHash } = log
          if (event) entries.push({ position: end, blockNumber, transactionHash, event })
        }
      }
      return end > position ? { entries, end } : undefined
    },
    clear() {
      stretches = []
    },
  }
}
