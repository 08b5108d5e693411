import type { Hex } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import { blsKey } from '../chain/blsKey.js'
import { viewAt } from '../chain/callView.js'
import type { Rpc } from '../chain/createRpc.js'
import type { Db } from '../db/connect.js'
import type { Listener } from '../db/notifications.js'
import { runLoop } from '../db/runLoop.js'
import type { GameEngine } from '../engine/index.js'
import type { Duty, KeeperPolicy } from './duty.js'
import { recordOutcome, restingAmong } from './dutyRecords.js'
import { openQueue, type QueueOptions } from './openQueue.js'
import { createSender } from './perform/createSender.js'
import { describeAction } from './perform/describeAction.js'
import { type Outcome, performDuty } from './perform/performDuty.js'
import { createPlanner } from './plan/createPlanner.js'

export type KeeperOptions = QueueOptions & {
  db: Db
  listener: Listener
  rpc: Rpc
  keys: readonly Hex[]
  randomnessSecret: Hex
  engines: readonly GameEngine[]
  policy: KeeperPolicy
  onOutcome?(outcome: Outcome): void
}

/** Deadlines pass and backoffs end with no news from anyone. */
const PLAN_POLL_MS = 1000
/** A refusal is routine at first: a player was quicker. One that lasts is worth a line. */
const REFUSALS_BEFORE_WARNING = 4

/** One term as the keeper: plans what is due at each piece of news, and performs it, until `signal` aborts. */
export async function runKeeper(options: KeeperOptions, signal: AbortSignal): Promise<void> {
  const { db, listener, rpc, chainId, hub, keys, engines, policy, onOutcome, log } = options
  const senders = keys.map((key) => createSender(rpc, chainId, privateKeyToAccount(key)))
  const performer = { rpc, chainId, hub, randomnessKey: blsKey(options.randomnessSecret), senders, signal }

  function report({ lobbyId }: Duty, { status, action, reason, transactionHash }: Outcome, attempts: number): void {
    const fields = { lobbyId, duty: action?.kind, transactionHash }
    if (status === 'DONE' && action) log.info(fields, `Lobby ${lobbyId}: the keeper ${describeAction(action)}`)
    else {
      const isNews = status === 'FAILED' || attempts === REFUSALS_BEFORE_WARNING
      log[isNews ? 'warn' : 'debug'](
        fields,
        `Lobby ${lobbyId}: no ${action?.kind} yet, and the keeper will try again. ${reason}`,
      )
    }
  }

  const queue = openQueue(options)
  queue.work(async (duty) => {
    // It may have been planned again just before its last try was recorded.
    if (signal.aborted || (await restingAmong(db, [duty])).size > 0) return
    const outcome = await performDuty(performer, duty)
    if (signal.aborted && outcome.status !== 'DONE') return
    onOutcome?.(outcome)
    report(duty, outcome, await recordOutcome(db, duty, outcome))
  })

  const plan = createPlanner({ db, view: viewAt(rpc, 'latest'), engines, policy })
  await runLoop({
    name: 'Planning duties',
    async step() {
      await queue.add(await plan())
      return false
    },
    alarm: listener.alarm(['head', 'projection', 'observation'], signal),
    pollMs: PLAN_POLL_MS,
    signal,
    log,
  }).finally(queue.close)
}
