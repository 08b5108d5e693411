import { setTimeout as sleep } from 'node:timers/promises'
import { sql } from 'kysely'
import { LRUCache } from 'lru-cache'
import { type Address, formatEther, zeroAddress } from 'viem'
import { privateKeyToAddress } from 'viem/accounts'
import { findBatcher } from '../chain/batcher.js'
import { runLoop } from '../db/runLoop.js'
import { type Action, type Duty, playerOf, subjectOf } from './duty.js'
import { type KeeperBasics, keeperParts } from './keeperParts.js'
import { arrangeCalls } from './perform/arrangeCalls.js'
import { type LastLook, readChainTime, readLastLook } from './plan/chainTime.js'
import { createReviewer } from './plan/createReviewer.js'
import { agendaAfter, whyHoldStill } from './plan/runPlanner.js'
import { policyOf } from './policy/policyOf.js'
import { checkBudgets } from './send/checkBudgets.js'
import { priceOf, readMarket } from './send/fees.js'
import { packCalls } from './send/packCalls.js'
import { priceCalls } from './send/priceCalls.js'
import { reviewTournaments, tournamentPages } from './tournaments/tournamentAgenda.js'

const PASS_EVERY_MS = 2000
const DUTIES_AT_ONCE = 40
/** A duty that would not be sent is simulated again after this long. */
const RETRY_MS = 30_000
const REMEMBERED = 100_000

/**
 * Logs what the keeper would send, and what it would leave, once each. It signs nothing, and takes no lease, job or
 * row, so it can run beside a keeper. Having no record to go by, it reads every unfinished lobby and tournament at each pass.
 */
export async function runDry(basics: KeeperBasics, signal: AbortSignal): Promise<void> {
  const parts = keeperParts(basics)
  const { db, rpc, policy } = parts
  const { keys, adapter, log } = basics
  const from: Address = keys[0] ? privateKeyToAddress(keys[0]) : zeroAddress
  const review = createReviewer({ ...parts, isDry: true })
  const told = new LRUCache<string, { verdict: string; againAt: number }>({ max: REMEMBERED })
  let lastLook: LastLook | undefined

  function tell({ id, lobbyId, why }: Duty, action: Action, refusal: string | undefined, detail = ''): void {
    const verdict = refusal ? 'would not send' : 'would send'
    const player = playerOf(action)
    const subject = subjectOf(lobbyId, action)
    const what = `${action.kind}${player ? ` for ${player}` : ''} in ${subject.name.toLowerCase()}${detail}`
    if (told.get(id)?.verdict !== verdict)
      log.info(
        { dryRun: true, ...subject.fields, duty: action.kind, wouldSend: !refusal },
        `Dry run: ${verdict} ${what}. ${refusal ?? why}`,
      )
    told.set(id, { verdict, againAt: refusal ? Date.now() + RETRY_MS : Number.POSITIVE_INFINITY })
  }

  async function simulateAll(duties: readonly Duty[]): Promise<void> {
    const byId = new Map(duties.map((duty) => [duty.id, duty]))
    const open = duties.map((duty) => ({ ...duty, policy: policyOf(parts, duty.game) }))
    const [market, hasBatcher] = [await readMarket(rpc), !adapter && (await findBatcher(rpc)) === 'present']
    for await (const arranged of arrangeCalls(parts, open, { from, gasLimit: market.gasLimit, hasBatcher })) {
      if (!('calls' in arranged)) {
        const outcomes = 'outcomes' in arranged ? arranged.outcomes : arranged.unfunded
        for (const { dutyId, action, reason } of outcomes) tell(byId.get(dutyId) as Duty, action, reason)
        continue
      }
      const packed = packCalls(arranged.calls, from)
      const l1Fee = await parts.l1FeeOf(packed)
      const calls = priceCalls(arranged.calls, { packed, l1Fee, market, cap: policy.maxFeePerGas })
      const reasons = await checkBudgets(db, calls, policy.dayBudget)
      const cost = `${packed.gas} gas, about ${formatEther(BigInt(packed.gas) * priceOf(market) + l1Fee)}`
      const detail = calls.length > 1 ? ` (in a batch of ${calls.length}: ${cost})` : ` (${cost})`
      for (const [index, { duty }] of calls.entries())
        if (duty) tell(byId.get(duty.id) as Duty, duty.action, reasons[index], detail)
    }
  }

  async function show(duties: readonly Duty[]): Promise<void> {
    const news = duties.filter(({ id }) => (told.get(id)?.againAt ?? 0) <= Date.now())
    for (const duty of news) if (duty.left) tell(duty, duty.task.actions[0], duty.left)
    const wanted = news.filter(({ left }) => !left)
    for (let at = 0; at < wanted.length; at += DUTIES_AT_ONCE) await simulateAll(wanted.slice(at, at + DUTIES_AT_ONCE))
  }

  async function pass(): Promise<boolean> {
    if (await whyHoldStill(db)) return false
    const time = await readChainTime(db, lastLook ?? (await readLastLook(db)), parts)
    lastLook = time
    for (
      let page = await agendaAfter(db, -1n);
      page.length > 0 && !signal.aborted;
      page = await agendaAfter(db, page.at(-1)?.lobbyId ?? 0n)
    ) {
      const lobbyIds = page.map(({ lobbyId }) => lobbyId)
      await show((await review(lobbyIds, time)).duties)
    }
    for await (const entries of tournamentPages(db, sql`true`))
      if (!signal.aborted) await show((await reviewTournaments(parts, entries, time)).duties)
    return false
  }

  log.info('This is a dry run: the keeper shows what it would send, and sends nothing')
  const alarm = (ms: number): Promise<void> => sleep(ms, undefined, { signal }).catch(() => {})
  await runLoop({ name: 'The dry run', step: pass, alarm, pollMs: PASS_EVERY_MS, signal, log })
}
