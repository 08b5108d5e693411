import { sql } from 'kysely'
import type { Address, Hex } from 'viem'
import type { BlockRef } from '../../chain/blocks.js'
import type { Db } from '../../db/connect.js'
import { tailAt } from '../../db/tailAt.js'
import type { LogTail } from '../../engine/index.js'

/** A hub's tournaments contract, and the hub's event that listed its draw. */
export type Listed = { address: Address; listing: { seq: bigint; digest: Hex } }

/** With no `tail`, nothing is known of its log: it may even begin in a block that we have stored. */
export type Tournaments = Listed & { tail: LogTail | undefined }

/** Where our log stands in the hub's and in the tournaments'. */
export type Tails = { tail: LogTail; tournaments?: Tournaments | undefined }

/** The end of one of our log's blocks, with the position and the hub's tail there. */
export type LogPoint = { position: bigint; block: BlockRef; tail: LogTail }

/** The position of the last event. */
export const lengthOf = ({ tail, tournaments }: Tails): bigint => tail.count + (tournaments?.tail?.count ?? 0n)

/** `tail` is missing while the log is empty. */
export async function readTails(db: Db): Promise<Partial<Tails>> {
  const row = await db.selectFrom('chain').selectAll().executeTakeFirstOrThrow()
  const { tournaments: address, tournamentsListingSeq: seq, tournamentsListingDigest: digest } = row
  const tail = row.tournamentsDigest ? { count: row.tournamentsCount, digest: row.tournamentsDigest } : undefined
  return {
    ...(row.logDigest && { tail: { count: row.logLength - row.tournamentsCount, digest: row.logDigest } }),
    tournaments: address && seq !== null && digest ? { address, listing: { seq, digest }, tail } : undefined,
  }
}

/** The end of the last stored block that is before `block`, or of the last of all. `undefined` if there is none. */
export async function pointBefore(db: Db, block: bigint | undefined): Promise<LogPoint | undefined> {
  const last = await db
    .selectFrom('events')
    .select(['position', 'blockNumber', 'blockHash'])
    .$if(block !== undefined, (query) => query.where('blockNumber', '<', block ?? 0n))
    .orderBy('position', 'desc')
    .limit(1)
    .executeTakeFirst()
  return last && toPoint(db, last)
}

/** The end of the block that holds a position. */
export async function pointAfter(db: Db, position: bigint): Promise<LogPoint | undefined> {
  const nextBlockAt = sql<bigint>`coalesce((
    select position from events
    where position > ${position} and block_number > (select block_number from events where position = ${position})
    order by position limit 1
  ), 9223372036854775807)`
  const last = await db
    .selectFrom('events')
    .select(['position', 'blockNumber', 'blockHash'])
    .where('position', '<', nextBlockAt)
    .orderBy('position', 'desc')
    .limit(1)
    .executeTakeFirstOrThrow()
  return toPoint(db, last)
}

async function toPoint(
  db: Db,
  { position, blockNumber, blockHash }: { position: bigint; blockNumber: bigint; blockHash: Hex },
): Promise<LogPoint | undefined> {
  const hub = await tailAt(db, 'hub', position)
  return hub && { position, block: { number: blockNumber, hash: blockHash }, tail: hub.tail }
}
