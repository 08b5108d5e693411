// Compares Delve's engine with its contract, on many more runs than `npm test` does.
import { Command, InvalidArgumentError } from 'commander'
import { createJiti } from 'jiti'

const MAX_RUNS = 1_000_000
const MAX_SHOWN = 5
const PROGRESS_RUNS = 1000

/** @param {string} text */
function parseRuns(text) {
  const count = Number(text.replace(/[\s,_]/g, ''))
  if (Number.isInteger(count) && count >= 1 && count <= MAX_RUNS) return count
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_RUNS}.`)
}

const { runs, seed } = new Command('npm run agree --')
  .option('--runs <count>', 'how many transcripts', parseRuns, 10_000)
  .option('--seed <seed>', 'the same seed makes the same transcripts', '1')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse()
  .opts()

const { compareRuns } = await createJiti(import.meta.url).import('../test/delve/compareRuns.ts')

const stop = new AbortController()
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort())

const figure = (/** @type {number} */ count) => count.toLocaleString('en-US')

/** @param {number} done */
function onProgress(done) {
  stop.signal.throwIfAborted()
  if (done > 0 && done % PROGRESS_RUNS === 0) console.error(`  ${figure(done)} of ${figure(runs)} runs`)
}

console.log(`delve, seed ${seed}`)
const { tally, disagreements } = await compareRuns({ seed, runs, onProgress }).catch((error) => {
  if (!stop.signal.aborted) throw error
  process.exit(1)
})
console.log(`  ${figure(runs)} runs, ${figure(tally.entries)} entries compared, at most ${figure(tally.bestXp)} xp`)
for (const part of ['opcodes', 'illegal', 'endings', 'markets']) {
  const counts = Object.entries(tally[part]).sort(([, a], [, b]) => b - a)
  console.log(`  ${part}  ${counts.map(([name, count]) => `${name} ${figure(count)}`).join(', ')}`)
}
for (const text of disagreements.slice(0, MAX_SHOWN)) console.log(`  FAILED  ${text}`)
console.log(`  ${figure(disagreements.length)} runs disagree.`)
if (disagreements.length > 0) process.exitCode = 1
