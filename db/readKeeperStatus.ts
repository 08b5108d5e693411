import { sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from './connect.js'
import type { DutyStatus, KeeperQueueRow } from './keeperTables.js'

export type KeyStatus = {
  address: Address
  balance: bigint
  isLow: boolean
  /** Its transactions that are not mined yet, and the age of the oldest. */
  pending: number
  oldestPendingSeconds: number | null
  /** When it last sent a transaction that is not in the journal. */
  usedElsewhereAt: Date | null
  checkedAt: Date
}

export type KeeperStatus = {
  /** Whether some process has planned duties, or held still, in the last half minute. */
  isRunning: boolean
  seenAt: Date
  /** Why it plans nothing at present. */
  holding: string | null
  /** The keys that a worker held in the last ten minutes before the keeper's last sign of life. */
  keys: KeyStatus[]
  queues: KeeperQueueRow[]
  /** The duties that are still due, by their last result. */
  openDuties: { status: DutyStatus; count: number }[]
  dayBudget: bigint
  /** In the last 24 hours, to the hour, with what is set aside for pending transactions. */
  daySpend: bigint
  /** How long the keys' balances last at that rate. `null` if nothing was spent, or no balance is known. */
  runwaySeconds: number | null
}

/** A key that no worker has held for this long is taken to have been retired. */
export const KEY_RETIRED_SECONDS = 600
/** What has not been written for this long is no longer being kept up. */
export const SILENT_SECONDS = 30
const HOUR = 3600

/** The rows of `gas_spend` that count against the day's budget. */
export const inLastDay = sql<boolean>`hour > now() - interval '24 hours'`

/** What the workers have written about themselves. `undefined` if no keeper has used this database. */
export async function readKeeperStatus(db: Db): Promise<KeeperStatus | undefined> {
  type Row = Pick<KeeperStatus, 'isRunning' | 'seenAt' | 'holding' | 'dayBudget' | 'daySpend'> & {
    seconds: number | null
  }
  const { rows } = await sql<Row>`
    select seen_at > now() - make_interval(secs => ${SILENT_SECONDS}) as is_running, seen_at, holding, day_budget,
      (select coalesce(sum(cost), 0) from gas_spend where ${inLastDay}) as day_spend,
      (select least(extract(epoch from now() - min(hour)), ${24 * HOUR})::int from gas_spend) as seconds
    from keeper`.execute(db)
  if (!rows[0]) return undefined
  const { seconds, ...status } = rows[0]

  // `status` migrates nothing, so the keys may have no roles yet.
  const { rows: keys } = await sql<KeyStatus>`
    select address, balance, balance < low_balance as is_low, used_elsewhere_at, key.seen_at as checked_at, sent.*
    from keeper, keeper_keys key, lateral (
      select count(*)::int as pending, extract(epoch from now() - min(created_at))::int as oldest_pending_seconds
      from keeper_transactions where sender = address and status = 'PENDING'
    ) as sent
    where key.seen_at > keeper.seen_at - make_interval(secs => ${KEY_RETIRED_SECONDS})
      and coalesce(to_jsonb(key) ->> 'role', 'KEEPER') = 'KEEPER'
    order by address`.execute(db)
  const queues = await db.selectFrom('keeperQueues').selectAll().orderBy('name').execute()
  const { rows: openDuties } = await sql<KeeperStatus['openDuties'][number]>`
    select status, count(*)::int from duties where closed_at is null group by status order by status`.execute(db)

  // A keeper that is minutes old is taken to have spent that in an hour, so that its first call raises no alarm.
  const balance = keys.reduce((sum, key) => sum + key.balance, 0n)
  const span = Math.max(seconds ?? 0, HOUR)
  const isKnown = status.daySpend > 0n && keys.length > 0
  const runwaySeconds = isKnown ? Math.floor((Number(balance) / Number(status.daySpend)) * span) : null
  return { ...status, keys, queues, openDuties, runwaySeconds }
}
