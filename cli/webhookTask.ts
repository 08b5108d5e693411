import type { HubIdentity } from '../db/bindDatabase.js'
import type { Task } from '../db/runTogether.js'
import type { Wiring } from './roles.js'

/** The notifier, if `WEBHOOK_URL` is set. It belongs to no role: any process with the setting may lead it, but for a dry run. */
export function webhookTask({ context, database, metrics, isDryRun }: Wiring, identity: HubIdentity): Task[] {
  const { settings, log } = context
  const { WEBHOOK_URL: url, LEASE_SECONDS: leaseSeconds } = settings
  if (!url || isDryRun) return []
  const onAttempt = (outcome: string): void => metrics.webhookRequests.inc({ outcome })
  return [
    async (signal) => {
      const { runNotifier } = await import('../workers/notify/runNotifier.js')
      await runNotifier({ ...identity, db: database.db, url, leaseSeconds, onAttempt, log }, signal)
    },
  ]
}
