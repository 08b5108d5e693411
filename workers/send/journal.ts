import { sql } from 'kysely'
import { type Address, type Hex, zeroAddress } from 'viem'
import { roleOfKey } from '../../db/agentTables.js'
import type { Db } from '../../db/connect.js'
import type { KeeperBroadcastRow, TransactionStatus } from '../../db/keeperTables.js'
import type { Outcome } from '../duty.js'
import { asRows } from '../record/asRows.js'
import { type Recorded, updateDuties } from '../record/updateDuties.js'
import { type CallDuty, type ReadyCall, shareOut } from './packCalls.js'
import type { Version } from './signVersion.js'

// Every function here that takes `tx` is called in the keeper's turn.

export type JournalCall = ReadyCall & { maxFeePerGas: string }
export type Broadcast = Pick<KeeperBroadcastRow, 'hash' | 'version' | 'dutyIds' | 'isNoOp'>

/** A nonce in the journal. */
export type Entry = {
  id: bigint
  sender: Address
  nonce: number
  status: TransactionStatus
  calls: JournalCall[]
  isReleased: boolean
  reserved: bigint
  hash: Hex | null
  blockNumber: bigint | null
  blockHash: Hex | null
  cost: bigint | null
}

export const dutiesOf = ({ calls }: Pick<Entry, 'calls'>): CallDuty[] => calls.flatMap(({ duty }) => duty ?? [])

/** The calls that one version of a transaction holds. */
export function callsIn({ calls }: Entry, { dutyIds, isNoOp }: Pick<Broadcast, 'dutyIds' | 'isNoOp'>): JournalCall[] {
  return isNoOp ? [] : calls.filter(({ duty }) => !duty || dutyIds.includes(duty.id))
}

export async function readEntries(db: Db, where: ReturnType<typeof sql<boolean>>): Promise<Entry[]> {
  const entries = db.selectFrom('keeperTransactions').selectAll().where(where).orderBy('sender').orderBy('nonce')
  return entries.$castTo<Entry>().execute()
}

/** Returns whether it was stored. If not, another process has signed that version first. */
export async function storeVersion(
  tx: Db,
  version: Version & { transactionId: bigint; version: number },
): Promise<boolean> {
  const stored = tx
    .insertInto('keeperBroadcasts')
    .values(version)
    .onConflict((row) => row.doNothing())
  return (await stored.returning('hash').executeTakeFirst()) !== undefined
}

/** Adds to the day's spending, in the hour in which the nonce was taken. Only a keeper's key has a budget. */
export async function addSpending(
  tx: Db,
  id: bigint,
  changes: readonly { duty?: CallDuty | undefined; cost: bigint }[],
): Promise<void> {
  const rows = changes.map(({ duty, cost }) => ({
    game: duty?.game ?? zeroAddress,
    purse: duty?.purse ?? 'MOVES',
    change: cost,
  }))
  await sql`
    insert into gas_spend as old (hour, game, purse, cost)
    select (select date_trunc('hour', created_at, 'UTC') from keeper_transactions where id = ${id}), game, purse, sum(change)
    from ${asRows(rows, 'spent', { game: 'text', purse: 'text', change: 'numeric' })}
    where (select ${roleOfKey('sender')} from keeper_transactions where id = ${id}) = 'KEEPER' group by game, purse
    on conflict (hour, game, purse) do update set cost = old.cost + excluded.cost`.execute(tx)
}

/** What has become of a nonce. */
export type Fate = {
  status: TransactionStatus
  /** The version that was mined. */
  mined?: { hash: Hex; blockNumber: bigint; blockHash: Hex; gasUsed: bigint; cost: bigint; calls: readonly ReadyCall[] }
  outcomeOf(duty: CallDuty): Pick<Outcome, 'status' | 'reason' | 'isWarnedOf'>
  isReleased?: true
}

/**
 * Moves a nonce to its fate, with its duties, their attempts and the day's spending. It can be moved again, and every
 * sum follows. It does nothing if the entry has changed since it was read.
 */
export async function recordFate(
  tx: Db,
  entry: Entry,
  { status, mined, outcomeOf, isReleased }: Fate,
): Promise<Recorded[]> {
  const { hash = null, blockNumber = null, blockHash = null, gasUsed = null, cost = null } = mined ?? {}
  const moved = await tx
    .updateTable('keeperTransactions')
    .set({ status, hash, blockNumber, blockHash, gasUsed, cost, isReleased: isReleased ?? entry.isReleased })
    .where('id', '=', entry.id)
    .where(
      sql<boolean>`(status, block_hash::text, is_released) is not distinct from (${entry.status}, ${entry.blockHash}::text, ${entry.isReleased}::boolean)`,
    )
    // A raise may have added to it since the entry was read.
    .returning('reserved')
    .executeTakeFirst()
  if (!moved) return []

  const total = cost ?? (status === 'PENDING' ? moved.reserved : 0n)
  const duties = dutiesOf(entry)
  if (duties.length === 0) {
    await addSpending(tx, entry.id, [{ cost: total - (entry.cost ?? entry.reserved) }])
    return []
  }
  // A no-op is paid for by the duties that it replaced.
  const paying = mined?.calls.length ? mined.calls : entry.calls
  const weights = duties.map(({ id }) => paying.find(({ duty }) => duty?.id === id)?.gas ?? 0)
  const [gasShares, costShares] = [shareOut(gasUsed ?? 0n, weights), shareOut(total, weights)]
  // Released duties have gone their own way, unless their calls were mined after all.
  const speaksFor = ({ id }: CallDuty): boolean =>
    !entry.isReleased || !!mined?.calls.some(({ duty }) => duty?.id === id)
  const outcomes = duties
    .filter(speaksFor)
    .map((duty) => ({ dutyId: duty.id, action: duty.action, ...outcomeOf(duty) }))
  const rows = duties.map(({ id }, index) => {
    const { status, reason } = outcomes.find(({ dutyId }) => dutyId === id) ?? {}
    return { duty: id, to_status: status, to_reason: reason, gas: gasShares[index], share: costShares[index] }
  })

  const attempts = tx.selectFrom('dutyAttempts').select(['dutyId', 'cost', 'transactionHash'])
  const before = await attempts.where('transactionId', '=', entry.id).execute()
  const costBefore = (id: string): bigint => before.find(({ dutyId }) => dutyId === id)?.cost ?? 0n
  await addSpending(
    tx,
    entry.id,
    duties.map((duty, index) => ({ duty, cost: (costShares[index] ?? 0n) - costBefore(duty.id) })),
  )
  await sql`
    update duty_attempts set gas_used = gas, cost = share, transaction_hash = coalesce(${hash}, transaction_hash),
      status = coalesce(to_status, status), reason = case when to_status is null then reason else to_reason end
    from ${asRows(rows, 'fate', { duty: 'text', to_status: 'text', to_reason: 'text', gas: 'bigint', share: 'numeric' })}
    where transaction_id = ${entry.id} and duty_id = duty`.execute(tx)
  await sql`
    update duties set (gas_used, gas_cost) = (
      select coalesce(sum(gas_used), 0), coalesce(sum(cost), 0) from duty_attempts where duty_id = duties.id and gas_used > 0
    ) where id = any(${duties.map(({ id }) => id)}::text[])`.execute(tx)
  return updateDuties(tx, outcomes, {
    id: entry.id,
    hash: hash ?? before[0]?.transactionHash ?? '0x',
    isMined: !!mined,
  })
}

/** Frees the duties of a transaction that cannot be sent, for another key. A no-op will use up its nonce. */
export function release(tx: Db, entry: Entry, reason: string): Promise<Recorded[]> {
  const outcomeOf: Fate['outcomeOf'] = () => ({ status: 'FAILED', reason, isWarnedOf: true })
  return recordFate(tx, entry, { status: 'PENDING', isReleased: true, outcomeOf })
}

/** Takes back a receipt that the chain no longer has. A dealer's seed has then been used, and gives way to a fresh one. */
export function unmine(tx: Db, entry: Entry): Promise<Recorded[]> {
  const spent = entry.calls[0]?.errand?.kind === 'SEED' && ({ isReleased: true } as const)
  return recordFate(tx, entry, { status: 'PENDING', ...spent, outcomeOf: () => ({ status: 'SENT' }) })
}

/** Enters each of these nonces that is free, with no calls. A released one gets a no-op at once, and another only if it is slow. */
export async function coverNonces(
  tx: Db,
  sender: Address,
  nonces: readonly { nonce: number; isReleased: boolean }[],
): Promise<void> {
  if (nonces.length === 0) return
  const rows = nonces.map(({ nonce, isReleased }) => ({ nonce, released: isReleased }))
  await sql`
    insert into keeper_transactions (sender, nonce, status, calls, is_payment, is_released, gas, reserved)
    select ${sender}, nonce, 'PENDING', '[]', false, released, 0, 0
    from ${asRows(rows, 'free', { nonce: 'int', released: 'boolean' })}
    on conflict do nothing`.execute(tx)
}
