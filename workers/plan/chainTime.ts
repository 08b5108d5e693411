import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import type { Policies } from '../policy/policyOf.js'

export type ChainTime = {
  /** The head's time, and when the indexer saw it. */
  head: bigint
  seenAt: Date
  /** Our guess at the next block's, which is later on a chain that mines only when asked to. It serves only games with no grace period. */
  next: bigint
  /** When blocks last came again after a halt. */
  resumedAt: bigint
}

export type LastLook = Omit<ChainTime, 'next'>

export const earliest = (times: readonly (bigint | undefined)[]): bigint | undefined =>
  times.reduce((least, time) => (least === undefined || (time !== undefined && time < least) ? time : least), undefined)

/** The time that a policy goes by, when its last grace period ends, and that again if it is still running. */
export function clockFor(
  { graceSeconds }: { graceSeconds: number },
  time: ChainTime,
): { now: bigint; graceEnd: bigint; graceUntil: bigint | undefined } {
  // What is sent by the clock during a halt would be mined in the first block after it, with no grace.
  const now = graceSeconds > 0 ? time.head : time.next
  const graceEnd = graceSeconds > 0 ? time.resumedAt + BigInt(graceSeconds) : 0n
  return { now, graceEnd, graceUntil: now < graceEnd ? graceEnd : undefined }
}

/**
 * A halt is a long gap between two heads that we saw, whether the chain stood still or we did: players who read our
 * API were just as blind. A rollup fills its gap with backdated blocks, so the wall clock counts too.
 */
export function resumedAt(
  last: LastLook | undefined,
  now: Pick<ChainTime, 'head' | 'seenAt'>,
  haltSeconds: number,
): bigint {
  if (!last) return now.head
  const byWallClock = last.head + BigInt(Math.floor((now.seenAt.getTime() - last.seenAt.getTime()) / 1000))
  const present = byWallClock > now.head ? byWallClock : now.head
  return present - last.head > BigInt(haltSeconds) && present > last.resumedAt ? present : last.resumedAt
}

/** What the last planner saw, so that a quick restart or a takeover is no halt. */
export async function readLastLook(db: Db): Promise<LastLook | undefined> {
  const { rows } = await sql<LastLook>`
    select head_timestamp as head, head_seen_at as seen_at, resumed_at from keeper where resumed_at is not null`.execute(
    db,
  )
  return rows[0]
}

export async function readChainTime(
  db: Db,
  last: LastLook | undefined,
  { policy, games = [] }: Policies,
): Promise<ChainTime> {
  const now = await db
    .selectFrom('chain')
    .select([
      sql<bigint>`head_timestamp`.as('head'),
      sql<Date>`head_seen_at`.as('seenAt'),
      sql<bigint>`head_timestamp + floor(extract(epoch from now() - head_seen_at))::bigint`.as('next'),
    ])
    .executeTakeFirstOrThrow()
  const isGuessing = [policy, ...games.map(({ keeper }) => keeper)].some(({ graceSeconds }) => graceSeconds === 0)
  return { ...now, next: isGuessing ? now.next : now.head, resumedAt: resumedAt(last, now, policy.haltSeconds) }
}
