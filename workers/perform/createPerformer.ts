import { sql } from 'kysely'
import { batcherDeployment, findBatcher } from '../../chain/batcher.js'
import { ownHub } from '../../chain/hubAccess.js'
import { simulate } from '../../chain/transact.js'
import type { JobData } from '../createQueue.js'
import type { Outcome } from '../duty.js'
import { whyHoldStill } from '../plan/runPlanner.js'
import type { Policies } from '../policy/policyOf.js'
import { inTurn } from '../record/inTurn.js'
import { recordUnsent } from '../record/updateDuties.js'
import type { Sender, SenderOptions } from '../send/createSender.js'
import { type Market, readMarket } from '../send/fees.js'
import { readEntries, unmine } from '../send/journal.js'
import { askForFunds, cannotPay } from '../send/keyRecords.js'
import { readReceipt } from '../send/readReceipt.js'
import { arrangeCalls, faultOf } from './arrangeCalls.js'
import type { Chooser } from './chooseCall.js'
import { loadDuties, type OpenDuty, readMark } from './loadDuties.js'

export type Performer = Chooser & SenderOptions & Policies & { senders: readonly Sender[] }

type Moment = { market: Market; mark: bigint }

/** Having no room is no failure, and leaves no record. */
const NO_ROOM_SECONDS = 0.5
/** The batcher is deployed at most once in this time, and duties wait for it for the first seconds of that. */
const [DEPLOY_EVERY_SECONDS, AWAIT_DEPLOY_SECONDS] = [3600, 30]

/** Returns what runs a job. It throws if a duty was refused or failed, so that an operator finds the job to retry. */
export function createPerformer(performer: Performer): (job: JobData) => Promise<void> {
  const { db, rpc, senders, policy, access, report, warnOnce, signal } = performer
  let isBatcherThere = false
  let turn = 0

  /** The key with the fewest pending transactions first, and equals by turns. */
  async function sendersByLoad(): Promise<Sender[]> {
    const { rows } = await sql<{ sender: string; load: number }>`
      select sender, count(*)::int as load from keeper_transactions where status = 'PENDING' group by sender`.execute(
      db,
    )
    const loadOf = ({ address }: Sender): number => rows.find(({ sender }) => sender === address)?.load ?? 0
    const first = turn++ % senders.length
    return [...senders.slice(first), ...senders.slice(0, first)].sort((a, b) => loadOf(a) - loadOf(b))
  }

  /** Another's hub may reward or check its caller, in ways that an adapter does not tell. */
  async function ensureBatcher(sender: Sender, at: Moment): Promise<'present' | 'coming' | 'absent'> {
    if (access !== ownHub) return 'absent'
    const found = isBatcherThere ? 'present' : await findBatcher(rpc)
    isBatcherThere = found === 'present'
    if (found === 'impossible')
      warnOnce('This chain has no CREATE2 proxy to deploy the batcher with, so every call goes alone.')
    if (found !== 'deployable') return found === 'present' ? found : 'absent'

    const { rows } = await sql<{ seconds: number }>`
      select extract(epoch from now() - created_at)::int as seconds from keeper_transactions
      where calls #>> '{0,to}' = ${batcherDeployment.to} order by id desc limit 1`.execute(db)
    const seconds = rows[0]?.seconds ?? DEPLOY_EVERY_SECONDS
    if (seconds < DEPLOY_EVERY_SECONDS) return seconds < AWAIT_DEPLOY_SECONDS ? 'coming' : 'absent'
    const simulation = await simulate(rpc, sender.address, batcherDeployment)
    if (!simulation.ok) return 'absent'
    const gas = { gas: Number(simulation.estimate), limit: Number(simulation.gas) }
    const { isSent } = await sender.send([{ ...batcherDeployment, ...gas, isBatched: false, budgets: policy }], at)
    return isSent ? 'coming' : 'absent'
  }

  /** A done duty that is due again may be in the pool again, after a reorg that the watcher has yet to see. */
  async function isReorged({ doneIn }: OpenDuty): Promise<boolean> {
    if (!doneIn) return false
    const [entry] = await readEntries(db, sql`status = 'MINED' and hash = ${doneIn}`)
    if (!entry || (await readReceipt(rpc, doneIn))?.blockHash === entry.blockHash) return false
    await inTurn(db, (tx) => unmine(tx, entry))
    return true
  }

  async function putOff(duties: readonly OpenDuty[]): Promise<void> {
    const later = sql`
      update duties set retry_at = now() + make_interval(secs => ${NO_ROOM_SECONDS})
      where id = any(${duties.map(({ id }) => id)}::text[]) and retry_at is not null`
    await inTurn(db, (tx) => later.execute(tx))
  }

  /** Deletes each duty from `open` once it is sent or recorded. A key that cannot send hands the rest to the next. */
  async function send(
    open: Map<string, OpenDuty>,
    mark: bigint,
    record: (outcomes: Outcome[]) => Promise<void>,
  ): Promise<void> {
    for (const duty of open.values()) if (await isReorged(duty)) open.delete(duty.id)
    const [market, keys] = await Promise.all([readMarket(rpc), sendersByLoad()])
    const batcher = open.size > 1 && keys[0] ? await ensureBatcher(keys[0], { market, mark }) : 'absent'
    let mustWait = batcher === 'coming'

    for (const sender of mustWait ? [] : keys) {
      const arrangement = { from: sender.address, gasLimit: market.gasLimit, hasBatcher: batcher === 'present' }
      for await (const arranged of arrangeCalls(performer, [...open.values()], arrangement)) {
        if ('unfunded' in arranged) warnOnce(askForFunds(sender.address))
        if ('outcomes' in arranged) await record(arranged.outcomes)
        if (!('calls' in arranged)) continue
        const { unsent, isFull } = await sender.send(arranged.calls, { market, mark })
        for (const { duty } of arranged.calls) if (duty && !unsent.includes(duty.id)) open.delete(duty.id)
        mustWait ||= isFull
        if (isFull) break
      }
      if (open.size === 0) return
    }
    if (mustWait) return putOff([...open.values()])
    const reason = keys.map(({ address }) => cannotPay(address)).join('. ')
    await record([...open.values()].map((duty) => ({ ...faultOf(duty, reason), isWarnedOf: true })))
  }

  return async ({ dutyIds }) => {
    if (signal.aborted) return
    const mark = await readMark(db)
    const open = new Map((await loadDuties(performer, dutyIds)).map((duty) => [duty.id, duty]))
    if (open.size === 0) return
    if (await whyHoldStill(db)) return putOff([...open.values()])
    const failures: Outcome[] = []

    async function record(outcomes: Outcome[]): Promise<void> {
      signal.throwIfAborted()
      const recorded = await inTurn(db, (tx) => recordUnsent(tx, outcomes))
      for (const { dutyId } of outcomes) open.delete(dutyId)
      failures.push(...recorded.filter(({ status, attempts }) => status !== 'LEFT' && attempts > 0))
      report(recorded)
    }

    const forbidden = [...open.values()].flatMap((duty): Outcome[] =>
      duty.left ? [{ ...faultOf(duty, duty.left), status: 'LEFT', isWarnedOf: true }] : [],
    )
    if (forbidden.length > 0) await record(forbidden)
    if (open.size === 0) return
    await send(open, mark, record).catch(async (error) => {
      if (!signal.aborted) await record([...open.values()].map((duty) => faultOf(duty, error)))
    })
    const [first] = failures
    if (first)
      throw new Error(`${failures.length} of ${dutyIds.length} were not sent. ${first.dutyId}: ${first.reason}`)
  }
}
