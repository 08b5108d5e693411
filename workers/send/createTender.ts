import { sql } from 'kysely'
import type { Hex } from 'viem'
import { isUnfunded, nextNonce } from '../../chain/transact.js'
import type { KeeperBroadcastRow } from '../../db/keeperTables.js'
import { printable } from '../../engine/printable.js'
import type { Policies } from '../policy/policyOf.js'
import { inTurn } from '../record/inTurn.js'
import type { SenderOptions } from './createSender.js'
import { type EnteredRaise, enterRaise, type Raise } from './enterRaise.js'
import { least, type Market, priceOf, readMarket } from './fees.js'
import { callsIn, coverNonces, type Entry, type JournalCall, readEntries, release, storeVersion } from './journal.js'
import { askForFunds, cannotPay } from './keyRecords.js'
import { isStuck, nextVersion } from './nextVersion.js'
import { packCalls } from './packCalls.js'
import { type Key, offer, signVersion } from './signVersion.js'

export type Tender = SenderOptions & {
  /** How long a transaction is left alone after it was sent. */
  resendMs: number
  /** Whose budgets pay for raised fees. Errands have none. */
  policies?: Policies
  /** Those of these calls that the chain would still allow, on top of this block. */
  stillAllowed(key: Key, calls: JournalCall[], market: Market, at: 'latest' | 'pending'): Promise<JournalCall[]>
}

type Pending = { id: bigint; headHash: Hex | null; isOld: boolean; isSuspect: boolean }
type Place = { isSuspect: boolean; isNext: boolean }
type Stored = Omit<KeeperBroadcastRow, 'sentAt'>

/** A transaction that the journal did not know gets this many times `resendMs` to be mined, and then a no-op. */
const STRANGER_PATIENCE = 10
const MAX_GAPS_PER_PASS = 64

/**
 * Returns the step that gets one key's pending transactions mined: it sends again what was dropped, raises what is
 * stuck, takes back what went stale and fills gaps. Any number of processes may run it for one key, as only one can
 * store each version. With nothing overdue, it asks the chain nothing.
 */
export function createTender(tender: Tender, key: Key): () => Promise<boolean> {
  const { db, rpc, policy, report, warnOnce, resendMs, signal } = tender
  const { address } = key
  const isFresh = sql<boolean>`sent_at > now() - make_interval(secs => ${resendMs / 1000})`
  let looked = { at: 0, suspects: '' }

  /** A suspect has a duty that is no longer due, or was released. */
  async function readPending(): Promise<Pending[]> {
    const { rows } = await sql<Pending>`
      select id, (select head_hash from chain),
        now() > coalesce(sent_at, created_at + make_interval(secs => ${(STRANGER_PATIENCE * resendMs) / 1000}))
          + make_interval(secs => ${resendMs / 1000}) as is_old,
        is_released and is_no_op is not true
          or exists (select from duties where duties.id = any(duty_ids) and closed_at is not null) as is_suspect
      from keeper_transactions left join lateral (
        select * from keeper_broadcasts where transaction_id = id order by version desc limit 1
      ) as last on true
      where status = 'PENDING' and sender = ${address}`.execute(db)
    return rows
  }

  async function findInPool(versions: readonly Stored[]): Promise<Stored | 'mined' | undefined> {
    for (const version of versions) {
      const found = await rpc.request<{ blockNumber: Hex | null } | null>('eth_getTransactionByHash', [version.hash])
      if (found) return found.blockNumber ? 'mined' : version
    }
    return undefined
  }

  const capOf = (calls: readonly JournalCall[]): bigint =>
    least(policy.maxFeePerGas, ...calls.map(({ maxFeePerGas }) => BigInt(maxFeePerGas)))

  async function send(entry: Entry, version: { hash: Hex; raw: Hex }, isRepeat: boolean): Promise<void> {
    const { answer, message } = await offer(tender, version)
    if (answer !== 'UNFUNDED' && !(answer === 'REJECTED' && isRepeat)) return
    const reason =
      answer === 'UNFUNDED'
        ? cannotPay(address)
        : `The node refuses a transaction of ${address}: ${printable(message, 300)}`
    warnOnce(answer === 'UNFUNDED' ? askForFunds(address) : reason)
    if (!entry.isReleased) report(await inTurn(db, (tx) => release(tx, entry, reason)))
  }

  async function validCalls(
    entry: Entry,
    calls: JournalCall[],
    market: Market,
    isHeld: boolean,
  ): Promise<JournalCall[]> {
    if (entry.isReleased) return []
    try {
      // The pending block may hold this very transaction, and its calls would then all look stale.
      return await tender.stillAllowed(key, calls, market, isHeld ? 'latest' : 'pending')
    } catch (error) {
      // Some nodes simulate nothing for an empty key. Offering the transaction then has the same answer, and frees it.
      if (isUnfunded(error)) return calls
      throw error
    }
  }

  async function enter(version: Raise['version'], calls: JournalCall[]): Promise<EnteredRaise> {
    const { policies } = tender
    // A no-op asks no budget, so a nonce can always be freed.
    if (!policies || version.dutyIds.length === 0)
      return { isStored: await inTurn(db, (tx) => storeVersion(tx, version)), overBudget: [] }
    const packed = packCalls(calls, address)
    const cost = BigInt(packed.gas) * version.maxFeePerGas + (await tender.l1FeeOf(packed))
    return inTurn(db, (tx) => enterRaise(tx, policies, { version, calls, cost }))
  }

  async function tend(entry: Entry, market: Market, { isSuspect, isNext }: Place): Promise<void> {
    const broadcasts = db.selectFrom('keeperBroadcasts').selectAll().where('transactionId', '=', entry.id)
    const versions = await broadcasts.select(isFresh.as('isFresh')).orderBy('version', 'desc').execute()
    const [last] = versions
    const held = await findInPool(versions)
    // Another worker has just signed it, and it may reach the node between this look and the simulation.
    if (last?.isFresh && held !== last && last.sentBlock >= market.block) return
    if (held === 'mined' || (last && held === last && !isSuspect && !isStuck(last, market))) return

    const before = last ? callsIn(entry, last) : []
    const valid = await validCalls(entry, before, market, !!held)
    // A slow offer may have reached the node since the look, and its own effect is what made its calls look stale.
    if (!held && valid.length < before.length && (await findInPool(versions))) return
    // One call that has become too dear would otherwise hold up every later nonce.
    let calls = priceOf(market) > policy.maxFeePerGas ? valid : valid.filter((call) => capOf([call]) >= priceOf(market))
    const standing = { last, holdsLast: !!last && held === last, holdsAny: !!held, isNext, market }
    // So would one whose budgets cannot pay for the raise. Each round has fewer calls, down to a no-op.
    for (;;) {
      const fees = nextVersion({ ...standing, hasChanged: calls.length < before.length, cap: capOf(calls) })
      signal.throwIfAborted()
      if (fees === 'wait') return
      if (fees === 'repeat') return last?.raw ? send(entry, { hash: last.hash, raw: last.raw }, true) : undefined

      const signed = await signVersion(key, { nonce: entry.nonce, calls, fees, market })
      const version = { ...signed, transactionId: entry.id, version: (last?.version ?? -1) + 1 }
      const { isStored, overBudget } = await enter(version, calls)
      if (overBudget.length === 0) return isStored ? send(entry, signed, false) : undefined
      calls = calls.filter(({ duty }) => !duty || !overBudget.includes(duty.id))
    }
  }

  /** A nonce below ours that the journal lacks is a gap, unless the node holds somebody else's transaction for it. */
  async function coverGaps(count: number, entries: readonly Entry[]): Promise<void> {
    const lowest = Array.from(
      { length: Math.min((entries.at(-1)?.nonce ?? 0) - count, MAX_GAPS_PER_PASS) },
      (_, index) => count + index,
    )
    const missing = lowest.filter((nonce) => !entries.some((entry) => entry.nonce === nonce))
    if (missing.length === 0) return
    const pooled = await nextNonce(rpc, address)
    await inTurn(db, (tx) =>
      coverNonces(
        tx,
        address,
        missing.map((nonce) => ({ nonce, isReleased: nonce >= pooled })),
      ),
    )
  }

  return async () => {
    const overdue = (await readPending()).filter(({ isOld, isSuspect }) => isOld || isSuspect)
    const suspects = overdue.map(({ id, isSuspect, headHash }) => (isSuspect ? `${id}@${headHash}` : '')).join('')
    const isNews = suspects !== '' && suspects !== looked.suspects
    if (overdue.length === 0 || (!isNews && Date.now() - looked.at < resendMs)) return false
    looked = { at: Date.now(), suspects }

    const count = await nextNonce(rpc, address, 'latest')
    const entries = await readEntries(db, sql`status = 'PENDING' and sender = ${address} and nonce >= ${count}`)
    if (entries.length === 0) return false
    await coverGaps(count, entries)
    const market = await readMarket(rpc)
    for (const entry of entries) {
      const found = overdue.find(({ id }) => id === entry.id)
      if (found) await tend(entry, market, { isSuspect: found.isSuspect, isNext: entry.nonce === count })
    }
    return false
  }
}
