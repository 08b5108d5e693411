import { type Hex, zeroAddress } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import { blsKey } from '../chain/blsKey.js'
import { viewAt } from '../chain/callView.js'
import type { Rpc } from '../chain/createRpc.js'
import { ownHub } from '../chain/hubAccess.js'
import { readHub } from '../chain/hubViews.js'
import type { Db } from '../db/connect.js'
import type { Listener } from '../db/notifications.js'
import { runLoop } from '../db/runLoop.js'
import type { GameEngine, HubAdapter } from '../engine/index.js'
import { createWarnOnce } from './createWarnOnce.js'
import type { Duty } from './duty.js'
import { recordOutcome, restingAmong, sentFor } from './dutyRecords.js'
import { openQueue, type QueueOptions } from './openQueue.js'
import { createSender } from './perform/createSender.js'
import { describeAction } from './perform/describeAction.js'
import { type Outcome, performDuty } from './perform/performDuty.js'
import { checkProvider } from './perform/prepareCall.js'
import { createPlanner } from './plan/createPlanner.js'
import type { Policies } from './plan/policyOf.js'
import { TRIES_BEFORE_WARNING } from './restSeconds.js'
import { createStuckReport } from './stuck/createStuckReport.js'

export type KeeperOptions = QueueOptions &
  Policies & {
    db: Db
    listener: Listener
    rpc: Rpc
    keys: readonly Hex[]
    randomnessSecret: Hex
    engines: readonly GameEngine[]
    adapter?: HubAdapter | undefined
    receiptTimeoutMs?: number
    onOutcome?(outcome: Outcome): void
  }

/** Deadlines pass and backoffs end with no news from anyone. */
const PLAN_POLL_MS = 1000
const RECEIPT_TIMEOUT_MS = 120_000

/** One term as the keeper: plans what is due at each piece of news, and performs it, until `signal` aborts. */
export async function runKeeper(options: KeeperOptions, signal: AbortSignal): Promise<void> {
  const { db, listener, rpc, chainId, hub, keys, adapter, onOutcome, log } = options
  const { randomnessSecret, receiptTimeoutMs = RECEIPT_TIMEOUT_MS } = options
  const senders = keys.map((key) => createSender(rpc, chainId, privateKeyToAccount(key), signal))
  const [randomnessKey, warnOnce] = [blsKey(randomnessSecret), createWarnOnce(log)]
  const access = adapter ?? ownHub
  const performer = { rpc, chainId, hub, access, randomnessKey, senders, receiptTimeoutMs, warnOnce, signal }

  // Only for its warning, which the first request for randomness gives too: nothing waits for this.
  if (!adapter)
    readHub(rpc, { hub, at: 'latest' }, 'randomnessProvider')
      .then((provider) => provider !== zeroAddress && checkProvider(performer, provider))
      .catch((error) => log.debug({ err: error }, 'The randomness provider could not be checked'))

  function report({ lobbyId }: Duty, outcome: Outcome, attempts: number): void {
    const { status, action, reason, transactionHash, isKeyProblem } = outcome
    const fields = { lobbyId, duty: action?.kind, transactionHash }
    if (status === 'DONE' && action) log.info(fields, `Lobby ${lobbyId}: the keeper ${describeAction(action)}`)
    else {
      const isNews = !isKeyProblem && (attempts === TRIES_BEFORE_WARNING || (status === 'FAILED' && attempts === 1))
      log[isNews ? 'warn' : 'debug'](
        fields,
        `Lobby ${lobbyId}: no ${action?.kind} yet, and the keeper will try again. ${reason}`,
      )
    }
  }

  const queue = openQueue(options)
  // An entry renames a live lobby's job, so the queue alone would let two moves of one lobby run at once.
  const moving = new Set<string>()

  async function perform(duty: Duty): Promise<void> {
    // It may have been planned again just before its last try was recorded.
    if (signal.aborted || (await restingAmong(db, [duty])).size > 0) return
    const outcome = await performDuty(performer, duty, await sentFor(db, duty))
    // A transaction that is on its way is recorded even so, for the next leader to wait for.
    if (signal.aborted && !outcome.transactionHash) return
    onOutcome?.(outcome)
    const attempts = await recordOutcome(db, duty, outcome)
    if (!signal.aborted || outcome.status === 'DONE') report(duty, outcome, attempts)
  }

  queue.work(async (duty) => {
    if (duty.step === undefined) return perform(duty)
    const move = `${duty.lobbyId}-${duty.step}`
    if (moving.has(move)) return
    moving.add(move)
    await perform(duty).finally(() => moving.delete(move))
  })

  const logsState = !adapter?.lacks?.includes('gameState')
  const nextPlan = createPlanner({ ...options, view: viewAt(rpc, 'latest'), logsState, warnOnce })
  const reportStuck = createStuckReport(db, log)
  await runLoop({
    name: 'Planning duties',
    async step() {
      const plan = await nextPlan()
      await queue.add(plan?.duties ?? [])
      if (plan) await reportStuck(plan)
      return false
    },
    alarm: listener.alarm(['head', 'projection', 'observation'], signal),
    pollMs: PLAN_POLL_MS,
    signal,
    log,
  }).finally(queue.close)
}
