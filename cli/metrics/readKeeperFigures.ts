import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { isDayBudgetSpent } from '../../db/isDayBudgetSpent.js'
import type { DutyStatus, KeeperQueueRow } from '../../db/keeperTables.js'
import { type KeyStatus, readKeeperStatus } from '../../db/readKeeperStatus.js'
import { keepsFailing } from '../../workers/stuck/keepsFailing.js'
import { type Figure, type Sample, unixSeconds } from './figure.js'

const statuses: DutyStatus[] = ['DUE', 'SENT', 'DONE', 'REFUSED', 'FAILED', 'LEFT', 'OVER_BUDGET', 'MOOT']
const jobStates = ['waiting', 'active', 'failed'] as const

const jobsOf = (queue: KeeperQueueRow): Sample[] =>
  jobStates.map((state) => [{ queue: queue.name, state }, queue[state]])

/** What the workers have written about themselves. There is nothing until a keeper has used this database. */
export async function readKeeperFigures(db: Db): Promise<Figure[]> {
  const keeper = await readKeeperStatus(db)
  if (!keeper) return []
  const oldestMove = sql<number>`(
    select coalesce(extract(epoch from now() - min(opened_at)), 0)::int from duties
    where closed_at is null and lane = 'MOVE' and status = 'DUE')`
  const stuck = sql<number>`(
    select count(distinct coalesce(tournament_id, (task ->> 'tournamentId')::bigint))::int from duties
    where ${keepsFailing})`
  const { isSpent, oldestMoveSeconds, stuckTournaments } = await db
    .selectFrom('keeper')
    .select([isDayBudgetSpent.as('isSpent'), oldestMove.as('oldestMoveSeconds'), stuck.as('stuckTournaments')])
    .executeTakeFirstOrThrow()
  const { keys, queues, openDuties } = keeper
  const ofKeys = (read: (key: KeyStatus) => Sample[1]): Sample[] =>
    keys.map((key) => [{ address: key.address }, read(key)])

  return [
    ['keeper_running', '1 if some process has planned duties, or held still, in the last 30 s.', keeper.isRunning],
    ['keeper_holding', '1 while the keeper plans nothing, as when the indexer is behind.', keeper.holding !== null],
    ['queue_jobs', 'Jobs in each queue, as last counted. A job holds up to 100 duties.', queues.flatMap(jobsOf)],
    [
      'queue_paused',
      '1 if an operator has paused this queue, and else 0.',
      queues.map(({ name, paused }) => [{ queue: name }, paused]),
    ],
    [
      'open_duties',
      'Duties that are still due, by their last result.',
      statuses.map((status) => [{ status }, openDuties.find((row) => row.status === status)?.count ?? 0]),
    ],
    ['oldest_due_move_seconds', 'How long the oldest move that waits for a worker has been due.', oldestMoveSeconds],
    ['stuck_tournaments', 'Tournaments with a call that is due and keeps failing.', stuckTournaments],
    ['key_balance_wei', "This key's gas money.", ofKeys((key) => key.balance)],
    ['key_low', "1 if this key has less than the policy's lowBalance, and else 0.", ofKeys((key) => key.isLow)],
    ['key_pending_transactions', "This key's transactions that are not mined yet.", ofKeys((key) => key.pending)],
    ['key_oldest_pending_seconds', 'The age of the oldest, or 0.', ofKeys((key) => key.oldestPendingSeconds ?? 0)],
    [
      'key_used_elsewhere_seconds',
      'When this key was last found to have sent a transaction that is not in the journal, in Unix seconds, or 0.',
      ofKeys(({ usedElsewhereAt }) => (usedElsewhereAt ? unixSeconds(usedElsewhereAt) : 0)),
    ],
    ['gas_day_spend_wei', 'What all keys have spent or set aside in the last 24 hours.', keeper.daySpend],
    ['gas_day_budget_wei', 'What they may spend in 24 hours.', keeper.dayBudget],
    ['gas_budget_spent', "1 if nine tenths of that are spent, or a duty waits for a day's budget.", isSpent],
    [
      'gas_runway_seconds',
      "How long the keys' balances last at that rate. Infinite if nothing was spent.",
      keeper.runwaySeconds ?? Number.POSITIVE_INFINITY,
    ],
  ]
}
