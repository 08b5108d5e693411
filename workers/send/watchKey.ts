import { setTimeout as sleep } from 'node:timers/promises'
import { sql } from 'kysely'
import type { Address } from 'viem'
import { nextNonce } from '../../chain/transact.js'
import { inTurn } from '../record/inTurn.js'
import type { SenderOptions } from './createSender.js'
import { coverNonces } from './journal.js'
import { noteKey, readKey, usedElsewhere } from './keyRecords.js'

export const KEY_CHECK_SECONDS = 60
const MAX_ADOPTED = 256
const MAX_WAIT_MS = 60_000

/** Reads a key's balance and nonce, unless some process has done so within the minute. */
export async function checkKey({ db, rpc, warnOnce }: SenderOptions, address: Address): Promise<void> {
  const isRecent = sql<boolean>`seen_at > now() - make_interval(secs => ${KEY_CHECK_SECONDS})`
  if (
    await db
      .selectFrom('keeperKeys')
      .select('address')
      .where('address', '=', address)
      .where(isRecent)
      .executeTakeFirst()
  )
    return
  const state = await readKey(rpc, address)
  if (await inTurn(db, (tx) => noteKey(tx, state))) warnOnce(usedElsewhere(address))
}

/**
 * Enters the key's pending transactions that the journal lacks, as after a restore. The tender then replaces any that
 * is stuck. They may be doing the very duties that look due, so this waits for them, for a minute at most.
 */
export async function adoptPending(options: SenderOptions, address: Address): Promise<void> {
  const { db, rpc, warnOnce, signal } = options
  // In this order, a transaction that is mined in between is not taken for a pending one.
  const state = await readKey(rpc, address)
  const mined = await nextNonce(rpc, address, 'latest')
  const length = Math.min(state.count - mined, MAX_ADOPTED)
  const nonces = Array.from({ length }, (_, index) => ({ nonce: mined + index, isReleased: false }))
  const isUsedElsewhere = await inTurn(db, (tx) => coverNonces(tx, address, nonces).then(() => noteKey(tx, state)))
  if (isUsedElsewhere) warnOnce(usedElsewhere(address))

  const unknown = db.selectFrom('keeperTransactions').select('id').where('sender', '=', address)
  const waiting = unknown.where(sql<boolean>`status = 'PENDING' and calls = '[]' and not is_released`).limit(1)
  for (const deadline = Date.now() + MAX_WAIT_MS; Date.now() < deadline && (await waiting.executeTakeFirst()); ) {
    await sleep(200, undefined, { signal })
  }
}
