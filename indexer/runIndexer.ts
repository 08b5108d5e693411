import { watchHeads } from '../chain/watchHeads.js'
import { followLog } from '../db/followLog.js'
import type { Listener } from '../db/notifications.js'
import { runLoop } from '../db/runLoop.js'
import { runTogether } from '../db/runTogether.js'
import { createHandOver } from './createHandOver.js'
import { type IngestOptions, runIngest } from './ingest/runIngest.js'
import { trackFinality } from './ingest/trackFinality.js'
import { ASK_AGAIN_MS, askAgain } from './observe/askAgain.js'
import { createObserver } from './observe/createObserver.js'
import { createProjection } from './project/createProjection.js'

export type IndexerOptions = Omit<IngestOptions, 'heads' | 'handOver'> & {
  listener: Listener
  rpcUrls: readonly string[]
  pollMs: number
  finalityBlocks?: bigint | undefined
}

const FINALITY_POLL_MS = 5000

/** One term as the indexer: ingest, project and observe, side by side, until `signal` aborts. */
export async function runIndexer(options: IndexerOptions, signal: AbortSignal): Promise<void> {
  const { db, lease, listener, rpc, rpcUrls, pollMs, chainId, hub, adapter, finalityBlocks, log } = options
  const heads = watchHeads({ rpc, urls: rpcUrls, chainId, pollMs, log })
  const handOver = createHandOver()
  await runTogether(signal, [
    (signal) => runIngest({ ...options, heads, handOver }, signal),
    (signal) => {
      const step = followLog({ db, lease, reader: createProjection(db), recent: handOver.take })
      return runLoop({ name: 'The projection', step, alarm: listener.alarm(['log'], signal), signal, log })
    },
    (signal) => {
      const step = createObserver({ db, lease, rpc, hub, adapter })
      return runLoop({ name: 'Observing', step, alarm: listener.alarm(['projection'], signal), signal, log })
    },
    (signal) => {
      const step = (): Promise<boolean> => askAgain({ db, lease, rpc, hub }).then(() => false)
      const alarm = listener.alarm([], signal)
      return runLoop({ name: 'Asking again', step, alarm, pollMs: ASK_AGAIN_MS, signal, log })
    },
    (signal) => {
      const step = trackFinality({ db, lease, rpc, finalityBlocks })
      const alarm = listener.alarm([], signal)
      return runLoop({ name: 'Reading finality', step, alarm, pollMs: FINALITY_POLL_MS, signal, log })
    },
  ]).finally(heads.close)
}
