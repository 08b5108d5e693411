import type { Hex } from 'viem'
import { decodeStamp, type LogTail } from '../engine/index.js'
import type { Db } from './connect.js'

/** One contract's tail at a position, with the block of its last event. `undefined` if it has no event by then. */
export async function tailAt(
  db: Db,
  contract: 'hub' | 'tournaments',
  position: bigint,
): Promise<{ tail: LogTail; blockHash: Hex } | undefined> {
  const last = await db
    .selectFrom('events')
    .select(['data', 'blockHash'])
    .where('hubEventCount', contract === 'hub' ? 'is' : 'is not', null)
    .where('position', '<=', position)
    .orderBy('position', 'desc')
    .limit(1)
    .executeTakeFirst()
  if (!last) return undefined
  const { seq, digest } = decodeStamp(last.data)
  return { tail: { count: seq + 1n, digest }, blockHash: last.blockHash }
}
