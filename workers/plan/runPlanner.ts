import { type RawBuilder, sql } from 'kysely'
import pLimit from 'p-limit'
import type { Logger } from 'pino'
import type { Db } from '../../db/connect.js'
import { type Listener, notify } from '../../db/notifications.js'
import { readSyncStatus } from '../../db/readSyncStatus.js'
import { runLoop } from '../../db/runLoop.js'
import { runTogether } from '../../db/runTogether.js'
import { inTurn } from '../record/inTurn.js'
import { findRefused } from '../stuck/findRefused.js'
import { type Stuck, storeStuck, warnOfStuck } from '../stuck/storeStuck.js'
import {
  markTournaments,
  reviewTournaments,
  storeTournamentReview,
  tournamentPages,
} from '../tournaments/tournamentAgenda.js'
import { type ChainTime, type LastLook, readChainTime, readLastLook } from './chainTime.js'
import { createDispatcher, type Dispatcher } from './createDispatcher.js'
import { createReviewer, type Reviewer } from './createReviewer.js'
import { forgetOldPolicy } from './forgetOldPolicy.js'
import { publishQueues, publishSelf } from './publish.js'
import { type AgendaEntry, storeReview } from './storeReview.js'

export type Planner = Reviewer & Dispatcher & { listener: Listener; log: Logger }

export const LOBBIES_PER_REVIEW = 250
const LOBBIES_PER_PLAN = 20 * LOBBIES_PER_REVIEW
/** Deadlines pass and backoffs end with no news from anyone. */
const PLAN_POLL_MS = 500
const REPORT_EVERY_MS = 2000

export function agendaAfter(db: Db, lobbyId: bigint): Promise<AgendaEntry[]> {
  const entries = db.selectFrom('agenda').select(['lobbyId', 'revision'])
  return entries.where('lobbyId', '>', lobbyId).orderBy('lobbyId').limit(LOBBIES_PER_REVIEW).execute()
}

/** Why nothing should be planned or sent: while the read models are behind, what they show is the past. */
export async function whyHoldStill(db: Db): Promise<string | null> {
  const status = await readSyncStatus(db)
  return status ? status.notReady : 'No indexer has used this database yet.'
}

/**
 * One term as the planner. It looks only at the lobbies and tournaments that have changed or whose time has come, and
 * once at all the others, as its policy and engines may not be the last planner's.
 */
export async function runPlanner(planner: Planner, signal: AbortSignal): Promise<void> {
  const { db, lease, listener, log } = planner
  const [review, dispatch] = [createReviewer(planner), createDispatcher(planner)]
  let lastLook: LastLook | undefined = await readLastLook(db)
  let holding: string | null = null
  let sweptTo: bigint | undefined = -1n
  let isReviewing = true
  // Or a report of the look before a halt could be written after the halt's own.
  const inOrder = pLimit(1)
  const publish = (): Promise<void> => inOrder(() => publishSelf(planner, lastLook, holding))
  await inTurn(db, (tx) => forgetOldPolicy(tx, planner), lease)
  await inTurn(db, (tx) => markTournaments(tx, sql`true`), lease)

  async function attend(entries: readonly AgendaEntry[], time: ChainTime): Promise<void> {
    const found = await review(
      entries.map(({ lobbyId }) => lobbyId),
      time,
    )
    async function store(tx: Db): Promise<Stuck[]> {
      const news = await storeReview(tx, entries, found)
      await notify(tx, 'keeper')
      return news
    }
    warnOfStuck(log, await inTurn(db, store, lease))
  }

  /** It follows the lobbies, whose changes make their tournaments due. */
  async function attendTournaments(where: RawBuilder<boolean>, time: ChainTime): Promise<void> {
    for await (const entries of tournamentPages(db, where)) {
      if (signal.aborted) return
      const found = await reviewTournaments(planner, entries, time)
      await inTurn(db, (tx) => storeTournamentReview(tx, entries, found).then(() => notify(tx, 'keeper')), lease)
    }
  }

  /** A move that is open was planned before this policy, or this grace period. Nothing is queued until it is planned again. */
  async function reviewOpenMoves(time: ChainTime): Promise<void> {
    const { rows } = await sql<AgendaEntry>`
      select lobby_id, revision from agenda where lobby_id in (
        select lobby_id from duties where closed_at is null and retry_at is not null and lane <> 'PAYMENT')`.execute(db)
    for (let from = 0; from < rows.length && !signal.aborted; from += LOBBIES_PER_REVIEW)
      await attend(rows.slice(from, from + LOBBIES_PER_REVIEW), time)
    await attendTournaments(
      sql`tournament_id in (select tournament_id from duties where closed_at is null and retry_at is not null)`,
      time,
    )
    isReviewing = false
    await notify(db, 'keeper')
  }

  async function noteHalt(time: ChainTime): Promise<void> {
    const { graceSeconds } = planner.policy
    isReviewing ||= [planner.policy, ...(planner.games ?? []).map(({ keeper }) => keeper)].some(
      (one) => one.graceSeconds,
    )
    if (graceSeconds > 0 && lastLook && lastLook.head < lastLook.resumedAt + BigInt(graceSeconds))
      planner.warnOnce(
        'The chain has halted again within its grace period. If it mines only on demand, set graceSeconds to 0.',
      )
    lastLook = time
    await publish()
  }

  async function plan(): Promise<boolean> {
    holding = await whyHoldStill(db)
    if (holding) return false
    const time = await readChainTime(db, lastLook, planner)
    if (time.resumedAt !== lastLook?.resumedAt) await noteHalt(time)
    lastLook = time
    if (isReviewing) await reviewOpenMoves(time)
    // Those that stay due until a block confirms the time come last, so that they crowd out no news.
    const agenda = db.selectFrom('agenda').selectAll()
    const due = await agenda.where('dueAt', '<=', time.next).orderBy('dueAt').limit(LOBBIES_PER_PLAN).execute()
    for (let from = 0; from < due.length && !signal.aborted; from += LOBBIES_PER_REVIEW) {
      await attend(due.slice(from, from + LOBBIES_PER_REVIEW), time)
    }
    await attendTournaments(sql`due_at <= ${time.next}`, time)
    const hasMore = due.length === LOBBIES_PER_PLAN && (due.at(-1)?.dueAt ?? 0n) < time.head
    if (hasMore || sweptTo === undefined) return hasMore
    const page = await agendaAfter(db, sweptTo)
    if (page.length > 0) await attend(page, time)
    sweptTo = page.length === LOBBIES_PER_REVIEW ? page.at(-1)?.lobbyId : undefined
    return sweptTo !== undefined
  }

  async function report(): Promise<boolean> {
    await publish()
    const storeRefused = async (tx: Db): Promise<Stuck[]> =>
      storeStuck(tx, await findRefused(tx), sql`kind = 'REFUSED'`)
    if (!holding) warnOfStuck(log, await inTurn(db, storeRefused, lease))
    await publishQueues(planner)
    return false
  }

  async function dispatchUnlessHolding(): Promise<boolean> {
    if (!holding && !isReviewing) await dispatch()
    return false
  }

  const loop =
    (name: string, step: () => Promise<boolean>, topics: Parameters<Listener['alarm']>[0], pollMs: number) =>
    (signal: AbortSignal) =>
      runLoop({ name, step, alarm: listener.alarm(topics, signal), pollMs, signal, log })
  await runTogether(signal, [
    loop('Planning duties', plan, ['head', 'projection', 'observation'], PLAN_POLL_MS),
    loop('Queueing duties', dispatchUnlessHolding, ['keeper'], PLAN_POLL_MS),
    loop("The keeper's report", report, [], REPORT_EVERY_MS),
  ])
}
