import { ensureRecording, readRecording } from '../chain/loadRecording.js'
import { median, type Results } from '../results.js'
import { timeEthCalls } from './timeEthCalls.js'
import { timeReplay } from './timeReplay.js'

/** Bones through the replay, beside the same steps through its contract. anvil's best way of being asked counts. */
export async function benchReplay({ events, runs }: { events: number; runs: number }, results: Results): Promise<void> {
  const recording = readRecording(await ensureRecording(events))
  // The sync benchmark may have left a longer recording.
  recording.logs.length = Math.min(recording.logs.length, events)

  const replays = await timeReplay(recording, runs)
  const ethCalls = await timeEthCalls(recording, runs)
  const rates = {
    'replay, by the clock': replays.map(({ wall }) => wall),
    'replay, by CPU time': replays.map(({ cpu }) => cpu),
    ...ethCalls,
  }
  const rows = Object.entries(rates).map(([way, perSecond]) => ({
    way,
    'steps a second': Math.round(median(perSecond)),
    slowest: Math.round(Math.min(...perSecond)),
    fastest: Math.round(Math.max(...perSecond)),
  }))
  results.table(`replay of ${recording.logs.length} events`, rows)

  // The lower of the two, so that neither a second core nor a wait flatters it.
  const replay = Math.round(median(replays.map(({ wall, cpu }) => Math.min(wall, cpu))))
  results.figure('replayStepsPerSecond', replay)
  results.figure('replayVsEthCall', replay / Math.max(...Object.values(ethCalls).map(median)))
}
