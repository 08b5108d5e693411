import { setTimeout as sleep } from 'node:timers/promises'
import type { HubIdentity } from '../../db/bindDatabase.js'
import { fenced, lead } from '../../db/leases.js'
import { runLoop } from '../../db/runLoop.js'
import { runTogether } from '../../db/runTogether.js'
import { composeMessage } from './composeMessage.js'
import { type Delivery, deliverNext } from './deliverNext.js'
import { raiseNotices } from './raiseNotices.js'
import { watches } from './watches.js'

export type NotifierOptions = HubIdentity & Omit<Delivery, 'lease'> & { leaseSeconds: number; pollMs?: number }

const POLL_MS = 1000
/** A look reads every divergence that stands. If that is slow, it rests this many times as long as it took. */
const REST_FACTOR = 10
const MAX_REST_MS = 30_000

/**
 * Tells the webhook what is wrong, under a lease of its own, until `signal` aborts. It needs only the database. A
 * request that is under way then is seen to its end, so that a clean stop repeats nothing.
 */
export function runNotifier(options: NotifierOptions, signal: AbortSignal): Promise<void> {
  const { db, leaseSeconds, pollMs = POLL_MS, log } = options
  return lead({ db, role: 'webhook', seconds: leaseSeconds, log }, signal, (lease, term) => {
    async function look(): Promise<boolean> {
      const startedAt = performance.now()
      for (const watch of watches) {
        await fenced(db, lease, async (tx) => {
          await raiseNotices(tx, watch)
          await composeMessage(tx, options, watch)
        })
      }
      const restMs = Math.min((performance.now() - startedAt) * REST_FACTOR, MAX_REST_MS)
      await sleep(Math.max(pollMs, restMs), undefined, { signal: term })
      return true
    }

    async function deliver(): Promise<boolean> {
      if (!(await deliverNext({ ...options, lease }))) await sleep(pollMs, undefined, { signal: term })
      return true
    }

    return runTogether(term, [
      (signal) => runLoop({ name: 'Looking for what to tell the webhook', step: look, signal, log }),
      (signal) => runLoop({ name: 'Delivering to the webhook', step: deliver, signal, log }),
    ])
  })
}
