import type { Logger } from 'pino'
import { followLog } from '../db/followLog.js'
import type { Lease } from '../db/leases.js'
import type { Listener } from '../db/notifications.js'
import { runLoop } from '../db/runLoop.js'
import type { DivergenceRow } from '../db/tables.js'
import { createReplay, type ReplayOptions } from './createReplay.js'
import { describeDiff } from './report/describeDiff.js'

export type ReplayRole = Omit<ReplayOptions, 'onStored' | 'onCured'> & { lease: Lease; listener: Listener; log: Logger }

/** More than this in one batch is history going by, and gets a count instead of a line for each. */
const MAX_LINES_PER_BATCH = 20

const describe = ({ lobbyId, step, kind, diff }: DivergenceRow): string =>
  `Lobby ${lobbyId}: diverged at step ${step} (${kind}): ${describeDiff(diff)}`

/** One term as the replay, until `signal` aborts. */
export function runReplay(options: ReplayRole, signal: AbortSignal): Promise<void> {
  const { db, lease, listener, log } = options
  const reader = createReplay({
    ...options,
    onCured: (count, build) => log.info(`${build} has cured ${count} ${count === 1 ? 'divergence' : 'divergences'}`),
    onStored({ matches, verdicts, divergences }) {
      if (divergences.length > MAX_LINES_PER_BATCH) log.warn(`The replay found ${divergences.length} divergences`)
      else for (const row of divergences) log.warn({ lobbyId: String(row.lobbyId) }, describe(row))
      if (matches.length > MAX_LINES_PER_BATCH) return
      matches.forEach(({ header: { id, phase, held, step } }, index) => {
        const isOver = (phase === 'RESOLVED' || phase === 'CANCELLED') && held === 0n
        if (!isOver || verdicts[index]?.status !== 'VERIFIED') return
        log.info({ lobbyId: String(id) }, `Lobby ${id}: verified to its end, ${step} steps`)
      })
    },
  })
  const alarm = listener.alarm(['log', 'observation'], signal)
  return runLoop({ name: 'The replay', step: followLog({ db, lease, reader }), alarm, signal, log })
}
