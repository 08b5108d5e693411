import { setTimeout as sleep } from 'node:timers/promises'
import { median, type Results } from '../results.js'
import type { Contestant } from './contestant.js'
import { potkeeper } from './potkeeper.js'
import { type Arena, POLL_MS } from './withArena.js'

export const LIVE_BLOCKS = 60
/** Stepping by the golden ratio spreads the blocks evenly over a poller's cycle. */
const PHASE_STEP = 0.618_034

async function measure(arena: Arena, contestant: Contestant, websocket: boolean): Promise<number> {
  console.error(`latency: ${contestant.name}${websocket ? ' over a websocket' : ''}`)
  return arena.round(
    contestant,
    async ({ sync, until }) => {
      await sync()
      await sleep(2000)
      const delays: number[] = []
      for (let block = 0; block < LIVE_BLOCKS; block++) {
        await sleep(POLL_MS * (0.5 + ((block * PHASE_STEP) % 1)))
        const { step } = await arena.server.order('mine')
        const minedAt = performance.now()
        if (!step) continue
        const row = `select from (${contestant.tables.steps}) as steps where lobby_id::bigint = ${step.lobbyId} and step::int = ${step.step}`
        await until(`select exists (${row}) as current`, 2)
        delays.push(performance.now() - minedAt)
      }
      return median(delays)
    },
    { websocket },
  )
}

/** From a new block to the row of its step. */
export async function raceLatency(arena: Arena, peers: readonly Contestant[], results: Results): Promise<void> {
  const rows = []
  for (const contestant of [potkeeper, ...peers]) {
    rows.push({
      indexer: contestant.name,
      polling: await measure(arena, contestant, false),
      websocket: await measure(arena, contestant, true),
    })
  }
  results.table(`latency: median ms, polling every ${POLL_MS} ms`, rows)
  const [ours, ...theirs] = rows
  if (!ours || theirs.length === 0) return
  const best = Math.min(...theirs.map(({ polling }) => polling))
  results.figure('latencyVsBestPeer', ours.polling / best)
  results.figure('websocketLatencyVsBestPeer', ours.websocket / best)
}
