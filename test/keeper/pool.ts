import { sql } from 'kysely'
import { expect } from 'vitest'
import { chain, database, keeperAddress, until } from './rig.js'

// What a test of sending sees: the node's pool, and the journal.

/** A key's transactions in the pool, by nonce, with those behind a gap. */
export async function pool(address = keeperAddress) {
  const { pending, queued } = await chain.rpc.request('txpool_content')
  const all = [pending, queued].flatMap(Object.values).flatMap(Object.values)
  return all
    .filter(({ from }) => from.toLowerCase() === address)
    .map(({ hash, input, nonce, maxFeePerGas, maxPriorityFeePerGas }) => ({
      hash,
      input,
      nonce: Number(nonce),
      maxFee: BigInt(maxFeePerGas),
      tip: BigInt(maxPriorityFeePerGas),
    }))
    .sort((a, b) => a.nonce - b.nonce)
}

/** Waits for the pool to hold one transaction of the keeper's that `isWanted`, and returns it. */
export async function pooled(isWanted = () => true) {
  let found
  await until(async () => {
    found = (await pool()).find(isWanted)
    return found
  }).toBeDefined()
  return found
}

export const mine = (blocks = 1) => chain.client.mine({ blocks })
export const stopMining = () => chain.client.setAutomine(false)

/** Mines an empty block at this base fee, if that is above what the pool offers. */
export async function mineAt(baseFeePerGas) {
  await chain.client.setNextBlockBaseFeePerGas({ baseFeePerGas })
  await mine()
}

/** Moves the clock on with no block, as the wall clock does. */
export async function passTimeUnmined(seconds) {
  await chain.client.increaseTime({ seconds })
  await sql`update chain set head_seen_at = head_seen_at - make_interval(secs => ${seconds})`.execute(database.db)
}

export const attemptsOf = (lobbyId) =>
  database.db.selectFrom('dutyAttempts').selectAll().where('lobbyId', '=', lobbyId).orderBy('id').execute()

export const journal = () => database.db.selectFrom('keeperTransactions').selectAll().orderBy('id').execute()

/** Once nothing is pending, every record of what was spent says the same. Returns that sum. */
export async function settledSpend() {
  await until(async () => (await journal()).filter(({ status }) => status === 'PENDING')).toEqual([])
  const { rows } = await sql`
    select (select coalesce(sum(cost), 0) from keeper_transactions) as journal,
      (select coalesce(sum(cost), 0) from gas_spend) as days,
      (select coalesce(sum(gas_cost), 0) from duties)
        + (select coalesce(sum(cost), 0) from keeper_transactions where calls #> '{0,duty}' is null) as duties`.execute(
    database.db,
  )
  const [{ journal: total }] = rows
  expect(rows).toEqual([{ journal: total, days: total, duties: total }])
  return total
}
