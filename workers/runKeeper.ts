import { once } from 'node:events'
import { type Address, zeroAddress } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import { readHub } from '../chain/hubViews.js'
import { lead } from '../db/leases.js'
import type { Listener, Topic } from '../db/notifications.js'
import { runLoop } from '../db/runLoop.js'
import { runTogether, type Task } from '../db/runTogether.js'
import { createQueue, type QueueOptions } from './createQueue.js'
import { type KeeperBasics, keeperParts } from './keeperParts.js'
import { createPerformer } from './perform/createPerformer.js'
import { stillAllowed } from './perform/stillAllowed.js'
import { runPlanner } from './plan/runPlanner.js'
import { createPruner } from './record/createPruner.js'
import { createReporter, type OnOutcome } from './record/createReporter.js'
import { refuseOtherRole } from './send/claimKey.js'
import { createReceiptWatcher } from './send/createReceiptWatcher.js'
import { createSender } from './send/createSender.js'
import { createTender } from './send/createTender.js'
import { adoptPending, checkKey } from './send/watchKey.js'

export type KeeperOptions = KeeperBasics &
  QueueOptions & {
    listener: Listener
    leaseSeconds: number
    /** How long a transaction is left alone after it was sent. */
    resendMs?: number
    onOutcome?: OnOutcome
  }

const RESEND_MS = 2000
const KEY_POLL_MS = 5000
const PRUNE_EVERY_MS = 3_600_000
const JOBS_AT_ONCE = { moves: 4, payments: 1 }

/**
 * One worker, until `signal` aborts. Every worker performs duties and tends its keys' transactions. The one that holds
 * the lease also plans, and follows receipts.
 */
export async function runKeeper(options: KeeperOptions, signal: AbortSignal): Promise<void> {
  const { db, rpc, hub, chainId, listener, adapter, leaseSeconds, resendMs = RESEND_MS, log } = options
  const parts = { ...keeperParts(options), report: createReporter(options), resendMs, signal }
  const keys = options.keys.map((secret) => {
    const account = privateKeyToAccount(secret)
    return { address: account.address.toLowerCase() as Address, account, chainId }
  })
  await refuseOtherRole(
    db,
    keys.map(({ address }) => address),
    'KEEPER',
  )
  const queues = { moves: createQueue('moves', options), payments: createQueue('payments', options) }

  // Only for its warning, which the first request for randomness gives too: nothing waits for this.
  if (!adapter)
    readHub(rpc, { hub, at: 'latest' }, 'randomnessProvider')
      .then((provider) => provider !== zeroAddress && parts.randomness.check(provider.toLowerCase() as Address))
      .catch((error) => log.debug({ err: error }, 'The randomness provider could not be checked'))

  const loop =
    (name: string, step: (signal: AbortSignal) => Promise<boolean>, topics: Topic[], pollMs: number): Task =>
    (signal) =>
      runLoop({ name, step: () => step(signal), alarm: listener.alarm(topics, signal), pollMs, signal, log })

  async function work(signal: AbortSignal): Promise<boolean> {
    await Promise.all(keys.map(({ address }) => adoptPending({ ...parts, signal }, address)))
    const senders = keys.map((key) => createSender({ ...parts, signal }, key))
    const perform = createPerformer({ ...parts, senders, signal })
    queues.moves.work(perform, JOBS_AT_ONCE.moves)
    queues.payments.work(perform, JOBS_AT_ONCE.payments)
    if (!signal.aborted) await once(signal, 'abort')
    return false
  }

  async function checkKeys(): Promise<boolean> {
    for (const { address } of keys) await checkKey(parts, address)
    return false
  }

  const { recordDays } = parts.policy
  const leadKeeper: Task = (signal) =>
    lead({ db, role: 'workers', seconds: leaseSeconds, log }, signal, (lease, signal) =>
      runTogether(signal, [
        (signal) => runPlanner({ ...parts, lease, listener, queues, log }, signal),
        loop('Following receipts', createReceiptWatcher(parts), ['head', 'log'], resendMs / 2),
        ...(recordDays ? [loop('Pruning records', createPruner(db, recordDays), [], PRUNE_EVERY_MS)] : []),
      ]),
    )

  const tender = { ...parts, policies: parts, stillAllowed: stillAllowed(parts) }
  await runTogether(signal, [
    leadKeeper,
    loop('Starting the keeper', work, [], 0),
    loop("Reading the keeper's keys", checkKeys, [], KEY_POLL_MS),
    ...keys.map((key) => loop(`Sending for ${key.address}`, createTender(tender, key), ['keeper'], resendMs / 4)),
  ]).finally(() => Promise.all([queues.moves.close(), queues.payments.close()]))
}
