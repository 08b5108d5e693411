import type { LogSlice } from '../db/readLog.js'
import { decodeHubEvent, decodeTournamentEvent, type LogEntry, type TournamentEntry } from '../engine/index.js'
import { type ChainLog, toRawLog } from './ingest/chainLog.js'

/** Events on their way from ingest to the projection of the same term, which then need not read them back. */
export type HandOver = {
  /** Whole blocks that have just been committed to the log, and the position of their last event. */
  add(logs: readonly ChainLog[], end: bigint): void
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
  let stretches: { after: bigint; logs: readonly ChainLog[] }[] = []
  return {
    add(logs, end) {
      const waiting = stretches.reduce((count, stretch) => count + stretch.logs.length, 0)
      if (logs.length > 0 && waiting < MAX_WAITING_EVENTS) stretches.push({ after: end - BigInt(logs.length), logs })
    },
    take(position) {
      let end = position
      const entries: LogEntry[] = []
      const tournamentEntries: TournamentEntry[] = []
      for (
        let next = stretches[0];
        next && next.after <= end && end - position < EVENTS_PER_BATCH;
        next = stretches[0]
      ) {
        stretches.shift()
        for (const log of next.logs.slice(Number(end - next.after))) {
          end += 1n
          const { blockNumber, transactionHash } = log
          if (log.hubEventCount === undefined) {
            const event = decodeHubEvent(toRawLog(log))
            if (event) entries.push({ position: end, blockNumber, transactionHash, event })
          } else {
            const event = decodeTournamentEvent(toRawLog(log))
            if (event) tournamentEntries.push({ position: end, blockNumber, transactionHash, event })
          }
        }
      }
      return end > position ? { entries, tournamentEntries, end } : undefined
    },
    clear() {
      stretches = []
    },
  }
}
