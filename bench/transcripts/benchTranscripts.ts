import { median, type Results } from '../results.js'
import { engine } from './builtEngine.js'
import { advance, config, type Played, playTranscript } from './playTranscript.js'
import { timePreviews } from './timePreviews.js'

const { delve, runTranscript, suggestDelvePackets, traceTranscript } = engine
const rules = delve.transcript
const LEAST_MS = 300

/** The seconds that `work` takes, over enough repeats to time. */
function time(work: () => unknown): number {
  const startedAt = performance.now()
  let repeats = 0
  for (; performance.now() - startedAt < LEAST_MS; repeats++) work()
  return (performance.now() - startedAt) / 1000 / repeats
}

/** The first run only warms up. */
const timeRuns = (runs: number, work: () => unknown): number[] =>
  Array.from({ length: runs + 1 }, () => time(work)).slice(1)

async function raceContract(played: readonly Played[], runs: number, results: Results): Promise<void> {
  const packets = played.reduce((sum, { rounds }) => sum + rounds.length, 0)
  const settle = timeRuns(runs, () =>
    played.map(({ root, words }) => rules.pack(runTranscript(rules, { config, root, words }).run)),
  )
  const trace = timeRuns(runs, () => played.map(({ root, words }) => traceTranscript(rules, { config, root, words })))
  const previews = await timePreviews(played, runs)
  const ways = { 'engine, to the result': settle, 'engine, with the whole trail': trace, ...previews }
  results.table(
    `${played.length} transcripts of Delve's bot, with ${packets} packets`,
    Object.entries(ways).map(([way, seconds]) => ({
      way,
      'packets a second': Math.round(packets / median(seconds)),
      slowest: Math.round(packets / Math.max(...seconds)),
      fastest: Math.round(packets / Math.min(...seconds)),
    })),
  )
  const contract = Math.min(...Object.values(previews).map(median))
  results.figure('transcriptPacketsPerSecond', Math.round(packets / median(settle)))
  results.figure('transcriptVsEthCall', contract / median(settle))
  results.figure('transcriptTrailVsEthCall', contract / median(trace))
}

function compareRounds(played: readonly Played[], runs: number, results: Results): void {
  const whole = played.filter(({ rounds }) => rounds.length === config.rounds)
  // The bot's own late packets are shorter. This one is legal at any time.
  const [packet = '0x'] = suggestDelvePackets(undefined, config)
  const rows = [1, config.rounds].map((round) => {
    const rounds = whole.flatMap(({ rounds }) => rounds.slice(round - 1, round)).map((one) => ({ ...one, packet }))
    const sofar = whole.map(({ root, words }) => ({ config, root, words: words.slice(0, 2 * round + 1) }))
    const each = (work: () => unknown): number => (median(timeRuns(runs, work)) * 1e6) / whole.length
    return {
      round,
      'µs, incrementally': each(() => rounds.map(advance)),
      'µs, from the start': each(() => sofar.map((transcript) => runTranscript(rules, transcript))),
    }
  })
  results.table(`the same new packet, in the ${whole.length} runs that reach the last round`, rows)
  const [first = Number.NaN, last = Number.NaN] = rows.map((row) => row['µs, incrementally'])
  results.figure('newPacketMicroseconds', last)
  results.figure('lastPacketVsFirst', last / first)
}

/** Delve's engine beside its contract on the same transcripts. anvil's best way of being asked counts. */
export async function benchTranscripts(
  { transcripts, runs }: { transcripts: number; runs: number },
  results: Results,
): Promise<void> {
  const played = Array.from({ length: transcripts }, (_, seed) => playTranscript(seed))
  await raceContract(played, runs, results)
  compareRounds(played, runs, results)
}
