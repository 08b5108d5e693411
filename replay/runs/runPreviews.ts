import { setTimeout as sleep } from 'node:timers/promises'
import { sql } from 'kysely'
import type { Logger } from 'pino'
import type { Hex } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import type { HubIdentity } from '../../db/bindDatabase.js'
import type { Db } from '../../db/connect.js'
import { type Lease, LeaseLost } from '../../db/leases.js'
import { lobbiesIn } from '../../db/lobbySelection.js'
import type { Listener } from '../../db/notifications.js'
import { readLobbyLogs } from '../../db/readLog.js'
import { runLoop } from '../../db/runLoop.js'
import { type Divergence, type GameEngine, isLobbyEntry, type LobbyEvent, type LogEntry } from '../../engine/index.js'
import { describeError, printable } from '../../engine/printable.js'
import { readStage } from '../readStage.js'
import { askPreview } from './askPreview.js'
import { firstDifference, previewDivergence } from './previewDivergence.js'
import { seatHistory, traceSeat } from './seatHistory.js'
import { storeFinding } from './storeFinding.js'

export type Previews = HubIdentity & {
  db: Db
  lease: Lease
  listener: Listener
  engines: readonly GameEngine[]
  rpc: Rpc
  perMinute: number
  log: Logger
  onFound(divergence: Divergence): void
}

type DueRun = { lobbyId: bigint; seat: number; previewDue: bigint; result: Hex; previewProblem: string | null }

/** `isDone`: there is no more to learn of this state. */
type Outcome = { isDone: boolean; problem: string | null }

/** A seat whose try failed sits out this many turns, so that a dead provider is not asked at the full rate. */
const TURNS_OF_REST = 10

/** Of the lobby that has waited longest, the seat that has. */
async function nextDue(db: Db, restMs: number): Promise<DueRun | undefined> {
  const { rows } = await sql<DueRun>`
    select lobby_id, seat, preview_due, result, preview_problem from runs
    where preview_due is not null and preview_due is distinct from previewed
      and (preview_problem is null or previewed_at < now() - make_interval(secs => ${restMs / 1000}))
      and (select rewind_to is null from cursors where name = 'replay')
    order by turn_at, previewed_at nulls first, lobby_id, seat limit 1`.execute(db)
  return rows[0]
}

async function compare(
  options: Previews,
  { lobbyId, seat, previewDue }: DueRun,
  signal: AbortSignal,
): Promise<Outcome> {
  const { db, lease, rpc, onFound } = options
  const readLog = async (from: Db): Promise<LogEntry<LobbyEvent>[]> =>
    (await readLobbyLogs(from, lobbiesIn([lobbyId]), previewDue)).filter(isLobbyEntry)
  const [stage, entries] = [await readStage(options), await readLog(db)]
  const opening = entries[0]?.event
  const rules = opening?.name === 'LobbyOpened' && stage.rulesOf(opening.game)
  if (!rules) return { isDone: false, problem: 'Its lobby or its engine has gone' }

  const history = seatHistory(stage, entries, seat)
  const trace = traceSeat(rules.engine, history)
  const trail = await askPreview(rpc, opening.game, history, signal)
  if (!trail) return { isDone: true, problem: 'The contract’s preview reverted or ran out of gas' }
  const first = firstDifference(trace, trail)
  const divergence = first && previewDivergence(rules, history, trace, first)
  if (!divergence) return { isDone: true, problem: null }

  const reread = async (tx: Db) => seatHistory(stage, await readLog(tx), seat)
  const stored = await storeFinding(db, lease, { divergence, upTo: previewDue, history, reread })
  if (typeof stored === 'object') onFound(stored)
  return { isDone: stored !== 'stale', problem: null }
}

/** The result is in the condition, as a reorg may have put another run at the same position. */
async function endTurn(db: Db, due: DueRun, { isDone, problem }: Outcome): Promise<void> {
  const isIt = sql`seat = ${due.seat}`
  await sql`
    update runs set turn_at = now(),
      previewed = case when ${isDone} and ${isIt} and result = ${due.result} then ${due.previewDue} else previewed end,
      previewed_at = case when ${isIt} then now() else previewed_at end,
      preview_problem = case when ${isIt} then ${problem} else preview_problem end
    where lobby_id = ${due.lobbyId}`.execute(db)
}

/** Compares runs with their contracts' previews, one at a time and at most `perMinute`, until `signal` aborts. */
export function runPreviews(options: Previews, signal: AbortSignal): Promise<void> {
  const { db, listener, perMinute, log } = options
  const intervalMs = Math.ceil(60_000 / perMinute)

  async function step(): Promise<boolean> {
    // First, so that no failure and no restart can pass the rate.
    await sleep(intervalMs, undefined, { signal })
    const due = await nextDue(db, TURNS_OF_REST * intervalMs)
    if (!due) return false
    const outcome = await compare(options, due, signal).catch((error): Outcome => {
      if (signal.aborted || error instanceof LeaseLost) throw error
      return { isDone: false, problem: printable(describeError(error), 400) }
    })
    if (outcome.problem && !due.previewProblem) {
      log.warn(
        { lobbyId: String(due.lobbyId) },
        `Lobby ${due.lobbyId}: seat ${due.seat} has no preview: ${outcome.problem}`,
      )
    }
    await endTurn(db, due, outcome)
    return true
  }
  return runLoop({ name: 'The previews', step, alarm: listener.alarm(['replay'], signal), signal, log })
}
