import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { Outcome } from '../duty.js'
import { asRows } from '../record/asRows.js'
import { type Recorded, recordUnsent, updateDuties } from '../record/updateDuties.js'
import { checkBudgets } from './checkBudgets.js'
import { firstFees, least, type Market } from './fees.js'
import { addSpending, dutiesOf, storeVersion } from './journal.js'
import type { KeyState } from './keyRecords.js'
import { packCalls } from './packCalls.js'
import type { PricedCall } from './priceCalls.js'
import { type Key, signVersion, type Version } from './signVersion.js'

export type Order = {
  key: Key
  state: KeyState
  calls: readonly PricedCall[]
  market: Market
  l1Fee: bigint
  dayBudget: bigint
  /** The journal's last id before these calls were simulated. */
  mark: bigint
  /** For errands, whose races their sender knows: asked in the turn, before anything is signed. */
  mayEnter?: ((tx: Db) => Promise<boolean>) | undefined
}

export type Entered = {
  recorded: Recorded[]
  /** The transaction to broadcast, or why this key sends none of the calls that were not recorded. */
  result: (Version & { id: bigint }) | 'nothing' | 'unfunded' | 'full'
}

export const PENDING_PER_KEY = 64
/** Payments leave the rest of a key's nonces, and of a block's gas, to deadlines. */
const PAYMENTS_PER_KEY = PENDING_PER_KEY / 2
const PAYMENTS_SHARE_OF_BLOCK = 1 / 3

/** Leaves out what another worker has sent since the mark: the same duty, another move of its lobby, or the batcher. */
async function withoutRaces(tx: Db, { calls, mark, mayEnter }: Order): Promise<PricedCall[]> {
  if (mayEnter) return (await mayEnter(tx)) ? [...calls] : []
  const { rows } = await sql<{ id: string | null; movedLobby: string | null }>`
    select call #>> '{duty,id}' as id, case when not is_payment then call #>> '{duty,lobbyId}' end as moved_lobby
    from keeper_transactions, jsonb_array_elements(calls) as call
    where keeper_transactions.id > ${mark} and not is_released and call -> 'errand' is null`.execute(tx)
  const isRaced = ({ duty }: PricedCall): boolean =>
    rows.some(
      ({ id, movedLobby }) => id === (duty?.id ?? null) || (duty?.step !== undefined && movedLobby === duty.lobbyId),
    )
  return calls.filter((call) => !isRaced(call))
}

type Load = { nextNonce: number; pending: number; reserved: bigint; paymentGas: number }

async function readLoad(tx: Db, { state, mark }: Order): Promise<Load> {
  const [isOurs, isPending] = [sql`sender = ${state.address}`, sql`status = 'PENDING'`]
  // A node may not count the newest nonces yet, and the journal may not know the oldest.
  const { rows } = await sql<Load>`
    select greatest(max(nonce + 1) filter (where ${isOurs}), ${state.count}::int) as next_nonce,
      count(*) filter (where ${isOurs} and ${isPending})::int as pending,
      coalesce(sum(reserved) filter (where ${isOurs} and ${isPending} and not is_released), 0) as reserved,
      coalesce(sum(gas) filter (where is_payment and ${isPending} and not is_released), 0)::int as payment_gas
    from (
      select * from keeper_transactions where status in ('PENDING', 'MINED')
      union select * from keeper_transactions where id > ${mark}
    ) as recent`.execute(tx)
  return rows[0] as Load
}

async function write(
  tx: Db,
  key: Key,
  calls: readonly PricedCall[],
  signed: Version & { nonce: number },
): Promise<bigint> {
  const { nonce, ...version } = signed
  const stored = calls.map(({ budgets: _budgets, cost: _cost, tooDear: _tooDear, ...call }) => ({
    ...call,
    maxFeePerGas: String(call.maxFeePerGas),
  }))
  const { id } = await tx
    .insertInto('keeperTransactions')
    .values({
      sender: key.address,
      nonce,
      status: 'PENDING',
      calls: JSON.stringify(stored),
      isPayment: calls[0]?.duty?.purse === 'PAYMENTS',
      gas: BigInt(packCalls(calls, key.address).gas),
      reserved: calls.reduce((sum, { cost }) => sum + cost, 0n),
    })
    .returning('id')
    .executeTakeFirstOrThrow()
  await storeVersion(tx, { ...version, transactionId: id, version: 0 })
  await tx
    .updateTable('keeperKeys')
    .set({ nextNonce: sql`greatest(next_nonce, ${nonce + 1})` })
    .where('address', '=', key.address)
    .execute()
  await addSpending(tx, id, calls)

  const rows = calls.flatMap(({ duty, cost }) =>
    duty ? [{ duty: duty.id, lobby: duty.lobbyId, tournament: duty.tournamentId, kind: duty.action.kind, cost }] : [],
  )
  await sql`
    insert into duty_attempts (duty_id, lobby_id, tournament_id, kind, status, transaction_id, transaction_hash, cost)
    select duty, lobby, tournament, kind, 'SENT', ${id}, ${version.hash}, cost
    from ${asRows(rows, 'sent', { duty: 'text', lobby: 'bigint', tournament: 'bigint', kind: 'text', cost: 'numeric' })}`.execute(
    tx,
  )
  const sent = dutiesOf({ calls: stored }).map(({ id, action }): Outcome => ({ dutyId: id, status: 'SENT', action }))
  await updateDuties(tx, sent, { id, hash: version.hash, isMined: false })
  return id
}

/**
 * In the keeper's turn: takes the duties, their share of the budgets and the key's next nonce, and stores the signed
 * transaction. All of that is committed, or none, before any node hears of it. So a crash leaves no gap.
 */
export async function enterTransaction(tx: Db, order: Order): Promise<Entered> {
  const { key, state, market, l1Fee, dayBudget } = order
  const unraced = await withoutRaces(tx, order)
  const reasons = await checkBudgets(tx, unraced, dayBudget)
  const overBudget = unraced.flatMap(({ duty }, index): Outcome[] =>
    duty && reasons[index]
      ? [{ dutyId: duty.id, status: 'OVER_BUDGET', action: duty.action, reason: reasons[index], isWarnedOf: true }]
      : [],
  )
  const recorded = await recordUnsent(tx, overBudget)
  const calls = unraced.filter((_, index) => !reasons[index])
  const [first] = calls
  if (!first) return { recorded, result: 'nothing' }

  const { gas, gasLimit } = packCalls(calls, key.address)
  const fees = firstFees(market, least(first.maxFeePerGas, ...calls.map(({ maxFeePerGas }) => maxFeePerGas)))
  const { nextNonce: nonce, pending, reserved, paymentGas } = await readLoad(tx, order)
  const isPayment = first.duty?.purse === 'PAYMENTS'
  const fillsBlock = isPayment && paymentGas > 0 && paymentGas + gas > market.gasLimit * PAYMENTS_SHARE_OF_BLOCK
  if (fillsBlock || pending >= (isPayment ? PAYMENTS_PER_KEY : PENDING_PER_KEY)) return { recorded, result: 'full' }
  const needed = BigInt(gasLimit) * fees.maxFeePerGas + l1Fee
  if (state.balance < needed) return { recorded, result: 'unfunded' }
  // What is set aside is mostly returned, so this may pass by itself.
  if (state.balance < needed + reserved) return { recorded, result: 'full' }

  const version = await signVersion(key, { nonce, calls, fees, market })
  return { recorded, result: { ...version, id: await write(tx, key, calls, { ...version, nonce }) } }
}
