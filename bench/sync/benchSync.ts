import type { Results } from '../results.js'
import type { Contestant } from './contestant.js'
import { potkeeper, potkeeperWithReplay } from './potkeeper.js'
import { LIVE_BLOCKS, raceLatency } from './raceLatency.js'
import { raceSync } from './raceSync.js'
import { type Machine, withArena } from './withArena.js'

export const caseNames = ['dense', 'sparse', 'slow', 'latency', 'scale'] as const
export const peerNames = ['envio', 'ponder', 'subsquid'] as const

export type SyncOptions = { cases: readonly string[]; only: readonly string[]; events: number; runs: number }

const EVENTS_PER_BLOCK = 5
const SCALE = 10

async function measureScale(machine: Machine, events: number, results: Results): Promise<void> {
  const rows = []
  for (const size of [events, events * SCALE]) {
    const chain = { shape: { events: size, blocks: size / EVENTS_PER_BLOCK, live: 0 }, delayMs: 0 }
    for (const contestant of [potkeeper, potkeeperWithReplay]) {
      console.error(`scale: ${contestant.name}, ${size} events`)
      const { seconds, peakMb } = await withArena(machine, chain, (arena) =>
        arena.round(contestant, (round) => round.sync()),
      )
      rows.push({
        indexer: contestant.name,
        events: size,
        'wall s': seconds,
        'µs an event': (seconds * 1e6) / size,
        'peak MB': Math.round(peakMb),
      })
    }
  }
  results.table('scale', rows)
  const [small, , large] = rows
  if (small && large) results.figure('scaleTimePerEvent', large['µs an event'] / small['µs an event'])
  results.figure('scalePeakMb', Math.max(...rows.map((row) => row['peak MB'])))
}

export async function benchSync(
  machine: Machine,
  { cases, only, events, runs }: SyncOptions,
  results: Results,
): Promise<void> {
  const peers: Contestant[] = []
  for (const name of peerNames)
    if (only.includes(name)) peers.push((await import(`../peers/${name}/contestant.js`)).contestant)

  const dense = { events, blocks: events / EVENTS_PER_BLOCK, live: 0 }
  const races = {
    dense: { shape: dense, delayMs: 0 },
    sparse: { shape: { events: events / 50, blocks: events * 2, live: 0 }, delayMs: 0 },
    slow: { shape: dense, delayMs: 50 },
  }
  for (const [name, chain] of Object.entries(races)) {
    if (!cases.includes(name)) continue
    await withArena(machine, chain, (arena) =>
      raceSync({ arena, name, peers, runs, withRebuild: name === 'dense', results }),
    )
  }
  if (cases.includes('latency')) {
    const chain = { shape: { events: 2000, blocks: 400, live: LIVE_BLOCKS }, delayMs: 0 }
    await withArena(machine, chain, (arena) => raceLatency(arena, peers, results))
  }
  if (cases.includes('scale')) await measureScale(machine, events, results)
}
