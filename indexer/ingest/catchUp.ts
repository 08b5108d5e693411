import type { BlockRef, Head } from '../../chain/blocks.js'
import type { LogTail } from '../../engine/index.js'
import { type ChainLog, digestOf, type LogPage } from './chainLog.js'
import { BrokenLog, verifyLogs } from './verifyLogs.js'

/** Verified logs, and the block through which they make the log whole. */
export type Stretch = { logs: ChainLog[]; through: BlockRef; tail: LogTail }

export type CatchUp = {
  /** Where our log stands, and where the hub's does at `head`. */
  from: LogTail
  to: LogTail
  head: Head
  pages: AsyncIterable<LogPage>
}

/** The digest covers a block's number and not its hash, so logs of one block must at least agree with each other. */
function checkBlockHashes(logs: readonly ChainLog[], head: Head): void {
  logs.forEach((log, index) => {
    const before = logs[index - 1]
    const known =
      log.blockNumber === head.number ? head.hash : before?.blockNumber === log.blockNumber && before.blockHash
    if (log.blockNumber > head.number || (known && known !== log.blockHash)) {
      throw new BrokenLog(`event ${log.seq} is from another fork`)
    }
  })
}

/**
 * Turns pages into stretches, until the log has reached the hub's tail at `head`. It throws `BrokenLog` if it cannot.
 *
 * A page does not prove that its last block is whole: only a verified event of a later block does, or the tail. So the
 * last block's logs are held back, and what is stored never has to be taken back for a log that a provider left out.
 */
export async function* catchUp({ from, to, head, pages }: CatchUp): AsyncIterable<Stretch> {
  let tail = from
  let held: ChainLog[] = []

  if (tail.count < to.count) {
    for await (const page of pages) {
      const verified = verifyLogs(tail, page.logs, to.count)
      tail = verified.tail
      held = held.concat(verified.logs)
      checkBlockHashes(held, head)
      // The blocks that are left cannot hold an event, so they are not asked for.
      if (tail.count === to.count) break

      const lastBlock = held.at(-1)?.blockNumber
      const logs = held.splice(0, held.findLastIndex((log) => log.blockNumber !== lastBlock) + 1)
      const last = logs.at(-1)
      if (last) {
        const through = { number: last.blockNumber, hash: last.blockHash }
        yield { logs, through, tail: { count: last.seq + 1n, digest: digestOf(last) } }
      }
      if (verified.gap) throw new BrokenLog(verified.gap)
    }
  }

  if (tail.count < to.count) throw new BrokenLog(`event ${tail.count} is missing`)
  if (tail.digest !== to.digest) throw new BrokenLog(`the log does not end at the hub's digest in block ${head.number}`)
  yield { logs: held, through: head, tail }
}
