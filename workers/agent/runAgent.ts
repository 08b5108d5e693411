import { once } from 'node:events'
import type { Hex } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import type { Rpc } from '../../chain/createRpc.js'
import type { Db } from '../../db/connect.js'
import { lead } from '../../db/leases.js'
import type { Listener, Topic } from '../../db/notifications.js'
import { agentLease } from '../../db/readAgentStatus.js'
import { runLoop } from '../../db/runLoop.js'
import { runTogether, type Task } from '../../db/runTogether.js'
import { createQueue, type QueueOptions } from '../createQueue.js'
import { createWarnOnce } from '../createWarnOnce.js'
import { claimKey } from '../send/claimKey.js'
import { createL1Pricer } from '../send/createL1Pricer.js'
import { createReceiptWatcher } from '../send/createReceiptWatcher.js'
import { createSender } from '../send/createSender.js'
import { createTender } from '../send/createTender.js'
import { adoptPending, checkKey } from '../send/watchKey.js'
import { type Agent, type AgentJob, titles } from './agent.js'
import { createPlanner } from './createPlanner.js'
import { createTableReader } from './createTableReader.js'
import { createWorker } from './createWorker.js'
import { stillOwed } from './stillOwed.js'
import { withoutSecrets } from './withoutSecrets.js'

export type AgentOptions = QueueOptions & {
  db: Db
  rpc: Rpc
  listener: Listener
  key: Hex
  leaseSeconds: number
  /** How long a transaction is left alone after it was sent. */
  resendMs?: number
}

const RESEND_MS = 2000
const KEY_POLL_MS = 5000
const NOTE_POLL_MS = 60_000
const PLAN_POLL_MS = 500
const STEPS_AT_ONCE = 8

/**
 * One worker of a dealer or a House, until `signal` aborts. Every worker with that key takes jobs and tends its
 * transactions. The one that holds the lease also plans, and follows receipts.
 */
export async function runAgent(options: AgentOptions, agent: Agent, signal: AbortSignal): Promise<void> {
  const { db, rpc, hub, chainId, listener, leaseSeconds: seconds, resendMs = RESEND_MS, log } = options
  const { role, address, policy } = agent
  const [title, name] = [titles[role], agentLease(role, address)]
  const warn = createWarnOnce(log)
  // The sender's warnings are worded for the keeper, and may quote a node.
  const warnOnce = (message: string): void => warn(withoutSecrets(message.replace('The keeper', title)))
  const parts = { agent, db, rpc, hub, warnOnce, log, reader: createTableReader(rpc, hub, policy.confirmations) }
  const key = { address, account: privateKeyToAccount(options.key), chainId }
  const l1FeeOf = createL1Pricer(rpc, chainId)
  const sending = { db, rpc, role, warnOnce, resendMs, l1FeeOf, report() {}, policy: { ...policy, dayBudget: 0n } }

  const loop =
    (name: string, step: (signal: AbortSignal) => Promise<boolean>, topics: Topic[], pollMs: number): Task =>
    (signal) =>
      runLoop({ name, step: () => step(signal), alarm: listener.alarm(topics, signal), pollMs, signal, log })

  const queueOf = (kind: string) => createQueue<AgentJob>(`${kind}-${address.slice(2, 10)}`, options)
  const queues = { steps: queueOf(role.toLowerCase()), proofs: role === 'DEALER' ? queueOf('proofs') : undefined }

  async function work(signal: AbortSignal): Promise<boolean> {
    await adoptPending({ ...sending, signal }, address)
    const perform = createWorker(parts, createSender({ ...sending, signal }, key), signal)
    queues.steps.work(perform, STEPS_AT_ONCE)
    queues.proofs?.work(perform, 1)
    if (!signal.aborted) await once(signal, 'abort')
    return false
  }

  /** For the metrics, which any process serves, with or without this policy. */
  async function noteLowBalance(): Promise<boolean> {
    await db
      .updateTable('keeperKeys')
      .set({ ownLowBalance: policy.lowBalance })
      .where('address', '=', address)
      .execute()
    return false
  }

  const leadAgent: Task = (signal) =>
    lead({ db, role: name, seconds, log }, signal, (lease, signal) => {
      const { serveOpen, takeNew } = createPlanner(parts, lease, queues)
      return runTogether(signal, [
        loop(`${title}'s note of its lowBalance`, noteLowBalance, [], NOTE_POLL_MS),
        loop(title, serveOpen, ['head', 'projection'], PLAN_POLL_MS),
        loop(`${title}'s search for tables`, takeNew, ['projection'], PLAN_POLL_MS),
        loop(`${title}'s watch on receipts`, createReceiptWatcher(sending), ['head', 'log'], resendMs / 2),
      ])
    })

  async function start(signal: AbortSignal): Promise<boolean> {
    // Whatever else first saw the key would enter it as a keeper's.
    await claimKey({ db, rpc }, address, role)
    const tender = createTender({ ...sending, signal, stillAllowed: stillOwed(parts) }, key)
    const check = (): Promise<boolean> => checkKey({ ...sending, signal }, address).then(() => false)
    await runTogether(signal, [
      leadAgent,
      loop(`${title}'s work`, work, [], 0),
      loop(`${title}'s check of its key`, check, [], KEY_POLL_MS),
      loop(`Sending for ${address}`, tender, [], resendMs / 4),
    ])
    return false
  }

  await runTogether(signal, [loop(`${title}'s start`, start, [], 0)]).finally(() =>
    Promise.all([queues.steps.close(), queues.proofs?.close()]),
  )
}
