import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import { describeError } from '../engine/printable.js'
import { SetupError } from '../engine/setupError.js'
import type { Alarm } from './notifications.js'

export type Loop = {
  /** For its log lines, such as `The replay`. */
  name: string
  /** Does a bounded piece of work, and says whether there may be more right away. */
  step(): Promise<boolean>
  /** Waits between steps. Without it, a step does its own waiting. */
  alarm?: Alarm
  pollMs?: number
  signal: AbortSignal
  log: Logger
}

const MAX_BACKOFF_MS = 5000
const REMINDER_MS = 60_000

/** Pauses for longer after each failure in a row. It returns early on abort. */
export async function backOff(failures: number, signal: AbortSignal): Promise<void> {
  const ms = Math.min(25 * 2 ** failures, MAX_BACKOFF_MS) * (0.5 + Math.random() / 2)
  await sleep(ms, undefined, { signal }).catch(() => {})
}

/** Steps until `signal` aborts. Any failure is retried, but for a `SetupError`, which no retry can cure. */
export async function runLoop({ name, step, alarm, pollMs = 2000, signal, log }: Loop): Promise<void> {
  let failures = 0
  let warnedAt = 0
  while (!signal.aborted) {
    try {
      const hasMore = await step()
      if (warnedAt) log.info(`${name} is working again`)
      failures = 0
      warnedAt = 0
      if (!hasMore) await alarm?.(pollMs)
    } catch (error) {
      if (signal.aborted) return
      if (error instanceof SetupError) throw error
      // One failure is routine: a lagging node, a lost connection.
      const shouldWarn = ++failures > 1 && Date.now() - warnedAt > REMINDER_MS
      if (shouldWarn) warnedAt = Date.now()
      if (shouldWarn) log.warn(`${name} failed, and keeps trying: ${describeError(error)}`)
      log.debug({ err: error }, `${name} failed`)
      await backOff(failures, signal)
    }
  }
}
