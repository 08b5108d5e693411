import type { Logger } from 'pino'
import type { Rpc } from '../chain/createRpc.js'
import { followLog } from '../db/followLog.js'
import type { Lease } from '../db/leases.js'
import type { Listener } from '../db/notifications.js'
import { runLoop } from '../db/runLoop.js'
import { runTogether, type Task } from '../db/runTogether.js'
import type { DivergenceRow } from '../db/tables.js'
import { createReplay, type ReplayOptions } from './createReplay.js'
import { hasDeals } from './deals/followDeals.js'
import { runProofs } from './deals/runProofs.js'
import { describeDivergence } from './report/describeDiff.js'
import { runPreviews } from './runs/runPreviews.js'

export type ReplayRole = Omit<ReplayOptions, 'onStored' | 'onCured'> & {
  lease: Lease
  listener: Listener
  log: Logger
  /** Without an endpoint no proof is checked. Without one, or at a rate of 0, no run is held against its preview. */
  rpc?: Rpc
  previewsPerMinute?: number
}

/** More than this in one batch is history going by, and gets a count instead of a line for each. */
const MAX_LINES_PER_BATCH = 20

const describe = (row: DivergenceRow): string =>
  row.tournamentId
    ? `Tournament ${row.tournamentId}: diverged at ${row.event} (${row.kind}): ${describeDivergence(row)}`
    : `Lobby ${row.lobbyId}: diverged at step ${row.step} (${row.kind}): ${describeDivergence(row)}`

/** One term as the replay, until `signal` aborts. */
export function runReplay(options: ReplayRole, signal: AbortSignal): Promise<void> {
  const { db, lease, listener, log, engines, rpc, previewsPerMinute: perMinute = 0 } = options
  const warn = (row: DivergenceRow): void => log.warn({ lobbyId: String(row.lobbyId) }, describe(row))
  const reader = createReplay({
    ...options,
    onCured: (count, build) => log.info(`${build} has cured ${count} ${count === 1 ? 'divergence' : 'divergences'}`),
    onStored({ matches, verdicts, divergences }) {
      if (divergences.length > MAX_LINES_PER_BATCH) log.warn(`The replay found ${divergences.length} divergences`)
      else for (const row of divergences) warn(row)
      if (matches.length > MAX_LINES_PER_BATCH) return
      matches.forEach(({ header: { id, phase, held, step } }, index) => {
        const isOver = (phase === 'RESOLVED' || phase === 'CANCELLED') && held === 0n
        if (!isOver || verdicts[index]?.status !== 'VERIFIED') return
        log.info({ lobbyId: String(id) }, `Lobby ${id}: verified to its end, ${step} steps`)
      })
    },
  })
  const follow: Task = (signal) => {
    const alarm = listener.alarm(['log', 'observation'], signal)
    return runLoop({ name: 'The replay', step: followLog({ db, lease, reader }), alarm, signal, log })
  }
  const tasks = [follow]
  if (rpc?.endpointCount && perMinute !== 0 && engines.some(({ transcript }) => transcript))
    tasks.push((signal) => runPreviews({ ...options, rpc, perMinute, onFound: warn }, signal))
  if (engines.some(({ descriptor }) => hasDeals(descriptor)))
    tasks.push((signal) => runProofs({ ...options, onFound: warn }, signal))
  return runTogether(signal, tasks)
}
