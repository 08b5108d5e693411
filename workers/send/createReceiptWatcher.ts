import { sql } from 'kysely'
import type { Address, Hex } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import { nextNonce } from '../../chain/transact.js'
import { roleOfKey } from '../../db/agentTables.js'
import type { Db } from '../../db/connect.js'
import type { KeyRole } from '../../db/keeperTables.js'
import { KEY_RETIRED_SECONDS } from '../../db/readKeeperStatus.js'
import type { WarnOnce } from '../createWarnOnce.js'
import type { Report } from '../record/createReporter.js'
import { inTurn } from '../record/inTurn.js'
import { type Entry, type Fate, readEntries, recordFate, release, unmine } from './journal.js'
import { readBalance, usedElsewhere } from './keyRecords.js'
import { fateOf, readReceipt } from './readReceipt.js'

export type Watcher = { db: Db; rpc: Rpc; report: Report; warnOnce: WarnOnce; resendMs: number; role?: KeyRole }

/** A used nonce with no receipt may be a node that lags. After this many times `resendMs`, it is someone else's. */
const PATIENCE = 5
const RETIRED_PATIENCE = 15
/** What a retired key has released may never be mined, and is asked about only this often. */
const ABANDONED_POLL_MS = 60_000
/** Two of the indexer's heartbeats. */
const BLIND_AFTER_SECONDS = 10

type Unfinal = { sender: Address; headHash: Hex | null } & Record<
  'hasPending' | 'isRetired' | 'isReleased' | 'isBlind',
  boolean
>

const taken: Fate = {
  status: 'TAKEN',
  outcomeOf: () => ({
    status: 'FAILED',
    reason: 'A transaction that is not in the journal took its nonce',
    isWarnedOf: true,
  }),
}

/**
 * Returns the step that follows the transactions of a role's keys to finality. It signs nothing, so it also serves the keys
 * that other processes hold. With nothing pending or unfinal, it asks the chain nothing.
 */
export function createReceiptWatcher(watcher: Watcher): () => Promise<boolean> {
  const { db, rpc, report, warnOnce, resendMs, role = 'KEEPER' } = watcher
  const isOurs = sql`${roleOfKey('sender')} = ${role}`
  const missingSince = new Map<bigint, number>()
  const retiredSince = new Map<Address, number>()
  let askedOfAbandonedAt = 0
  let last: { headHash: Hex | null; at: number } = { headHash: null, at: 0 }

  const isStillMined = async ({ hash, blockHash }: Entry): Promise<boolean> =>
    hash !== null && (await readReceipt(rpc, hash))?.blockHash === blockHash

  /** If a key's newest transaction is still in its block, so are those before it. */
  async function takeBackReorged(sender: Address): Promise<void> {
    for (;;) {
      const [newest] = await readEntries(
        db,
        sql`status = 'MINED' and sender = ${sender}
          and nonce = (select max(nonce) from keeper_transactions where status = 'MINED' and sender = ${sender})`,
      )
      if (!newest || (await isStillMined(newest))) return
      await inTurn(db, (tx) => unmine(tx, newest))
    }
  }

  async function findFate(entry: Entry): Promise<Fate | undefined> {
    const versions = db.selectFrom('keeperBroadcasts').selectAll().where('transactionId', '=', entry.id)
    const newestFirst = await versions.orderBy('version', 'desc').execute()
    for (const version of newestFirst) {
      const receipt = await readReceipt(rpc, version.hash)
      if (receipt) return fateOf(entry, version, receipt)
    }
    if (newestFirst.length === 0) return taken
    const since = missingSince.get(entry.id) ?? Date.now()
    missingSince.set(entry.id, since)
    if (Date.now() - since < PATIENCE * resendMs) return undefined
    if (entry.calls.length > 0) {
      warnOnce(usedElsewhere(entry.sender))
      await db
        .updateTable('keeperKeys')
        .set({ usedElsewhereAt: sql`now()` })
        .where('address', '=', entry.sender)
        .execute()
    }
    return taken
  }

  async function settle(sender: Address): Promise<void> {
    const count = await nextNonce(rpc, sender, 'latest')
    const used = await readEntries(db, sql`status = 'PENDING' and sender = ${sender} and nonce < ${count}`)
    const fates = await Promise.all(used.map(findFate))
    for (const [index, entry] of used.entries()) {
      const fate = fates[index]
      if (!fate) continue
      missingSince.delete(entry.id)
      report(await inTurn(db, (tx) => recordFate(tx, entry, fate)))
    }
    if (!fates.some(Boolean)) return
    await db
      .updateTable('keeperKeys')
      .set({ balance: await readBalance(rpc, sender) })
      .where('address', '=', sender)
      .execute()
  }

  async function finalise(entry: Entry): Promise<void> {
    const isFinal = await isStillMined(entry)
    await inTurn(db, async (tx) => {
      if (!isFinal) return unmine(tx, entry)
      const row = tx.updateTable('keeperTransactions').set({ status: 'FINAL' }).where('id', '=', entry.id)
      const { numUpdatedRows } = await row.where('status', '=', 'MINED').executeTakeFirst()
      if (numUpdatedRows > 0n)
        await tx.updateTable('keeperBroadcasts').set({ raw: null }).where('transactionId', '=', entry.id).execute()
      return undefined
    })
  }

  /**
   * Nobody is left to raise the fees of a retired key's transactions. After an outage every key looks retired, so its
   * workers get some time with a node that answers.
   */
  async function releaseRetired(sender: Address): Promise<void> {
    const since = retiredSince.get(sender) ?? Date.now()
    retiredSince.set(sender, since)
    if (Date.now() - since < RETIRED_PATIENCE * resendMs) return
    const entries = await readEntries(db, sql`status = 'PENDING' and sender = ${sender} and not is_released`)
    for (const entry of entries)
      report(await inTurn(db, (tx) => release(tx, entry, `No worker holds the key ${sender}`)))
  }

  return async () => {
    const { rows } = await sql<Unfinal>`
      select sender, bool_or(status = 'PENDING') as has_pending, (select head_hash from chain),
        (select checked_at < now() - make_interval(secs => ${BLIND_AFTER_SECONDS}) from chain) as is_blind,
        bool_and(status = 'PENDING' and is_released) as is_released,
        not exists (
          select from keeper_keys where address = sender and seen_at > now() - make_interval(secs => ${KEY_RETIRED_SECONDS})
        ) as is_retired
      from keeper_transactions where status in ('PENDING', 'MINED') and ${isOurs} group by sender`.execute(db)
    const headHash = rows[0]?.headHash ?? null
    if (headHash === last.headHash && Date.now() - last.at < resendMs) return false
    // The dealer goes on while the indexer is down, and the head is then anyone's guess.
    const isNewHead = headHash !== last.headHash || rows[0]?.isBlind === true

    const asksAll = Date.now() - askedOfAbandonedAt >= ABANDONED_POLL_MS
    if (asksAll) askedOfAbandonedAt = Date.now()
    for (const sender of retiredSince.keys())
      if (!rows.some((row) => row.sender === sender && row.isRetired)) retiredSince.delete(sender)
    await Promise.all(
      rows.map(async ({ sender, hasPending, isRetired, isReleased }) => {
        if (isRetired && isReleased && !asksAll) return
        if (isNewHead) await takeBackReorged(sender)
        const pending = db.selectFrom('keeperTransactions').select('id').where('status', '=', 'PENDING')
        if (hasPending || (isNewHead && (await pending.where('sender', '=', sender).limit(1).executeTakeFirst())))
          await settle(sender)
        if (isRetired && hasPending) await releaseRetired(sender)
      }),
    ).catch((error) => {
      retiredSince.clear()
      throw error
    })
    last = { headHash, at: Date.now() }
    const old = await readEntries(
      db,
      sql`status = 'MINED' and ${isOurs} and block_number <= (select finalized_block from chain)`,
    )
    for (const entry of old) await finalise(entry)
    return false
  }
}
