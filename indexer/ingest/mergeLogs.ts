import type { BlockRef } from '../../chain/blocks.js'
import type { LogTail } from '../../engine/index.js'
import type { Stretch } from './catchUp.js'
import { type ChainLog, digestOf } from './chainLog.js'
import { BrokenLog } from './verifyLogs.js'

/** One contract's log on its way to the merge: what is verified and waits, and where the rest comes from. */
export type Side = {
  stretches: AsyncIterator<Stretch>
  waiting: ChainLog[]
  /** The block through which `waiting` makes its log whole. */
  through: BlockRef
  /** Its tail before `waiting`. */
  tail: LogTail
}

/** Waits for a side's next stretch. There is one until it has reached the head. */
export async function refill(side: Pick<Side, 'stretches'>): Promise<Pick<Side, 'waiting' | 'through'>> {
  const next = await side.stretches.next()
  if (next.done) throw new Error('A log ended before the head')
  return { waiting: next.value.logs, through: next.value.through }
}

function takeThrough(side: Side, block: bigint): ChainLog[] {
  const count = side.waiting.findLastIndex(({ blockNumber }) => blockNumber <= block) + 1
  const logs = side.waiting.slice(0, count)
  side.waiting = side.waiting.slice(count)
  const last = logs.at(-1)
  if (last) side.tail = { count: last.seq + 1n, digest: digestOf(last) }
  return logs
}

const isBefore = (log: ChainLog, ofHub: ChainLog): boolean =>
  log.blockNumber === ofHub.blockNumber ? (log.hubEventCount ?? 0n) <= ofHub.seq : log.blockNumber < ofHub.blockNumber

/** Both contracts' logs in chain order, from only what their digests cover. */
export function interleave(ofHub: ChainLog[], ofTournaments: readonly ChainLog[]): ChainLog[] {
  if (ofTournaments.length === 0) return ofHub
  const logs: ChainLog[] = []
  function add(log: ChainLog): void {
    const before = logs.at(-1)
    if (before?.blockNumber === log.blockNumber && before.blockHash !== log.blockHash) {
      throw new BrokenLog(`the hub's and the tournaments' events in block ${log.blockNumber} are from different forks`)
    }
    logs.push(log)
  }
  let at = 0
  for (const log of ofTournaments) {
    for (let next = ofHub[at]; next && !isBefore(log, next); next = ofHub[++at]) add(next)
    add(log)
  }
  for (const log of ofHub.slice(at)) add(log)
  return logs
}

/**
 * Yields the blocks that are whole in both logs, up to `head`. Only the side that is behind is asked for more, so
 * neither holds more than a stretch however long the other is silent.
 */
export async function* mergeLogs(
  hub: Side,
  tournaments: Side,
  head: BlockRef,
): AsyncIterable<Stretch & { tournamentsTail: LogTail }> {
  for (;;) {
    const { through } = hub.through.number <= tournaments.through.number ? hub : tournaments
    const logs = interleave(takeThrough(hub, through.number), takeThrough(tournaments, through.number))
    yield { logs, through, tail: hub.tail, tournamentsTail: tournaments.tail }
    if (through.number === head.number) return
    for (const side of [hub, tournaments]) {
      if (side.through.number === through.number) Object.assign(side, await refill(side))
    }
  }
}
