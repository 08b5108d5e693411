import { sql } from 'kysely'
import type { Hex } from 'viem'
import { decodeStamp, type LogTail } from '../engine/index.js'
import type { Db } from './connect.js'
import { withAddedColumns } from './unmigrated.js'

/** One contract's tail at a position, with the block of its last event. `undefined` if it has no event by then. */
export async function tailAt(
  db: Db,
  contract: 'hub' | 'tournaments',
  position: bigint,
): Promise<{ tail: LogTail; blockHash: Hex } | undefined> {
  const { rows } = await withAddedColumns<{ data: Hex; blockHash: Hex }>(sql`
    select data, block_hash from events
    where hub_event_count is ${contract === 'hub' ? sql`null` : sql`not null`} and position <= ${position}
    order by position desc limit 1`).execute(db)
  const [last] = rows
  if (!last) return undefined
  const { seq, digest } = decodeStamp(last.data)
  return { tail: { count: seq + 1n, digest }, blockHash: last.blockHash }
}
