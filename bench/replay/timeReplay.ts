import { pathToFileURL } from 'node:url'
import type { Match } from '../../engine/index.js'
import type { Recording } from '../chain/recordMatches.js'

type Engine = typeof import('../../engine/index.js')

const STEPS_PER_RUN = 200_000

/** Decodes and checks every event of the raw log, and counts only those that are steps. */
function replayOnce(engine: Engine, { chainId, hub, logs }: Recording): number {
  const rules = engine.bindRules(engine.bones)
  const stage = { chainId, hub, rulesOf: () => rules }
  const matches = new Map<bigint, Match>()
  let [position, steps] = [0n, 0]
  for (const log of logs) {
    const event = engine.decodeHubEvent(log)
    if (!event || !('lobbyId' in event)) continue
    const entry = { position: ++position, blockNumber: position, transactionHash: log.transactionHash, event }
    const { match, divergences } = engine.replayEvent(stage, matches.get(event.lobbyId), entry)
    if (divergences.length > 0) throw new Error(`Lobby ${event.lobbyId} diverged at step ${match.header.step}`)
    matches.set(event.lobbyId, match)
    if (event.name === 'ActionCommitted' || event.name === 'RandomnessFulfilled') steps += 1
  }
  return steps
}

/** Each run's steps a second, by the clock and by CPU time, which counts V8's helper threads too. */
export async function timeReplay(recording: Recording, runs: number): Promise<{ wall: number; cpu: number }[]> {
  // The package as it is built, and not the sources through this script's loader.
  const engine: Engine = await import(pathToFileURL('dist/engine/index.js').href)
  return Array.from({ length: runs }, () => {
    const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()]
    let steps = 0
    while (steps < STEPS_PER_RUN) steps += replayOnce(engine, recording)
    const { user, system } = process.cpuUsage(cpuBefore)
    return { wall: (steps * 1e3) / (performance.now() - startedAt), cpu: (steps * 1e6) / (user + system) }
  })
}
