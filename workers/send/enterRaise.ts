import { sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from '../../db/connect.js'
import { inLastDay } from '../../db/readKeeperStatus.js'
import { type Policies, policyOf } from '../policy/policyOf.js'
import { asRows } from '../record/asRows.js'
import { type ChargedCall, checkBudgets } from './checkBudgets.js'
import { addSpending, type JournalCall, storeVersion } from './journal.js'
import { type CallDuty, shareOut } from './packCalls.js'
import type { Version } from './signVersion.js'

/** A later version of a pending transaction. Its `cost` is its expected gas at its highest fee, and its L1 data fee. */
export type Raise = {
  version: Version & { transactionId: bigint; version: number }
  calls: readonly JournalCall[]
  cost: bigint
}

/** If it is not stored and no duty is `overBudget`, another process has signed that version, or the nonce is used. */
export type EnteredRaise = { isStored: boolean; overBudget: string[] }

type Extra = ChargedCall & { duty: CallDuty }

/** What each duty needs beyond what it has set aside. Nothing is given back, as an earlier version may yet be mined. */
async function readExtras(tx: Db, policies: Policies, { version, calls, cost }: Raise): Promise<Extra[]> {
  type Row = { dutyId: string; held: bigint; address: Address; rulesId: string | null; rulesVersion: number | null }
  const { rows } = await sql<Row>`
    select duty_id, cost as held, game as address, rules_id, rules_version
    from duty_attempts join duties on duties.id = duty_id left join games on games.address = game
    where transaction_id = ${version.transactionId}`.execute(tx)
  const shares = shareOut(
    cost,
    calls.map(({ gas }) => gas),
  )
  return calls.flatMap(({ duty }, index) => {
    const row = rows.find(({ dutyId }) => dutyId === duty?.id)
    const extra = (shares[index] ?? 0n) - (row?.held ?? 0n)
    return duty && row && extra > 0n ? { duty, cost: extra, budgets: policyOf(policies, row), tooDear: undefined } : []
  })
}

async function setAside(tx: Db, id: bigint, extras: readonly Extra[]): Promise<void> {
  const rows = extras.map(({ duty, cost }) => ({ duty: duty.id, extra: cost }))
  await sql`
    update duty_attempts set cost = cost + extra from ${asRows(rows, 'raise', { duty: 'text', extra: 'numeric' })}
    where transaction_id = ${id} and duty_id = duty`.execute(tx)
  const total = extras.reduce((sum, { cost }) => sum + cost, 0n)
  await sql`update keeper_transactions set reserved = reserved + ${total} where id = ${id}`.execute(tx)
  await addSpending(tx, id, extras)
}

/** In the keeper's turn: stores a version and takes what it adds from the budgets, or names the duties that cannot pay. */
export async function enterRaise(tx: Db, policies: Policies, raise: Raise): Promise<EnteredRaise> {
  const id = raise.version.transactionId
  const { rows } = await sql<{ isCounted: boolean }>`
    select ${inLastDay} as is_counted from keeper_transactions, date_trunc('hour', created_at, 'UTC') as hour
    where id = ${id} and status = 'PENDING'`.execute(tx)
  const [pending] = rows
  if (!pending) return { isStored: false, overBudget: [] }

  const extras = await readExtras(tx, policies, raise)
  const reasons = await checkBudgets(tx, extras, policies.policy.dayBudget)
  // Spending belongs to the hour in which the nonce was taken, so a day later no budget would see it.
  const overBudget = extras.filter((_, index) => reasons[index] || !pending.isCounted).map(({ duty }) => duty.id)
  const isStored = overBudget.length === 0 && (await storeVersion(tx, raise.version))
  if (isStored && extras.length > 0) await setAside(tx, id, extras)
  return { isStored, overBudget }
}
