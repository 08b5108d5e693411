import { sql } from 'kysely'
import pg from 'pg'
import type { Logger } from 'pino'
import { connectionOptions, type Db } from './connect.js'

/**
 * What has news: the chain's head, the log, the projections, the observations, the replay, a deck's proof, the
 * keeper's records, or anything that a subscription shows.
 */
export type Topic = 'head' | 'log' | 'projection' | 'observation' | 'replay' | 'deck' | 'keeper' | 'change'

export const CHANNEL = 'potkeeper'
const RECONNECT_MS = 1000

/** Inside a transaction, it is delivered at the commit. */
export async function notify(db: Db, topic: Topic): Promise<void> {
  await sql`select pg_notify(${CHANNEL}, ${topic})`.execute(db)
}

/** Resolves at once if there was news since the last call; else at the next news, after `ms`, or on abort. */
export type Alarm = (ms: number) => Promise<void>

export type Listener = {
  alarm(topics: readonly Topic[], signal: AbortSignal): Alarm
  close(): Promise<void>
}

/** One connection that hears every topic. Notifications only shorten a wait: a lost one costs a poll's delay. */
export function createListener(url: string, log: Logger): Listener {
  const hearers = new Set<(topic: string) => void>()
  let client: pg.Client
  let retry: NodeJS.Timeout | undefined
  let isClosed = false

  function open(): void {
    const opened = new pg.Client(connectionOptions(url))
    client = opened
    const reopen = (error: Error): void => {
      if (isClosed || client !== opened) return
      log.debug({ err: error }, 'The connection for notifications was lost')
      clearTimeout(retry)
      retry = setTimeout(open, RECONNECT_MS)
      opened.end().catch(() => {})
    }
    opened.on('error', reopen).on('notification', ({ payload = '' }) => {
      for (const hear of hearers) hear(payload)
    })
    opened
      .connect()
      .then(() => opened.query(`listen ${CHANNEL}`))
      .catch(reopen)
  }
  open()

  return {
    alarm(topics, signal) {
      let hasNews = false
      let ring: (() => void) | undefined
      const hear = (topic: string): void => {
        if (!topics.includes(topic as Topic)) return
        hasNews = true
        ring?.()
      }
      hearers.add(hear)
      signal.addEventListener('abort', () => {
        hearers.delete(hear)
        ring?.()
      })
      return async (ms) => {
        if (!hasNews && !signal.aborted) {
          const timer = setTimeout(() => ring?.(), ms)
          await new Promise<void>((resolve) => {
            ring = resolve
          })
          clearTimeout(timer)
        }
        hasNews = false
      }
    },
    async close() {
      isClosed = true
      clearTimeout(retry)
      await client.end()
    },
  }
}
