import type { Period } from '../generated/resolvers.js'
import { refusal } from '../refusal.js'

export const DAY = 86_400n
const WEEK = 7n * DAY
/** The first second of the year 10000. A time of today in milliseconds is beyond it. */
const END_OF_TIME = 253_402_300_800n

/** From `start` up to, and not including, `end`. */
export type Span = { start: bigint; end: bigint }

/** A time that a client gave as the argument `name`. */
export function checkTime(name: string, time: bigint): bigint {
  if (time >= 0n && time < END_OF_TIME) return time
  const shown = String(time).slice(0, 80)
  throw refusal('BAD_USER_INPUT', `\`${name}\` is ${shown}. Give Unix seconds, not milliseconds, from 1970 to 9999.`)
}

/** The period that a time is in, as `periods_of` has it in SQL. */
export function spanOf(period: Period, time: bigint): Span {
  switch (period) {
    case 'DAY': {
      const start = time - (time % DAY)
      return { start, end: start + DAY }
    }
    case 'WEEK': {
      // Unix time began on a Thursday.
      const start = time - ((time + 3n * DAY) % WEEK)
      return { start, end: start + WEEK }
    }
    case 'MONTH': {
      const date = new Date(Number(time) * 1000)
      const first = (later: number): bigint =>
        BigInt(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + later) / 1000)
      return { start: first(0), end: first(1) }
    }
    case 'ALL_TIME':
      return { start: 0n, end: 2n ** 63n - 1n }
  }
}
