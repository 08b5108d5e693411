// Runs the chaos test of test/chaos/, with many more lobbies than CI plays.
import { Command, InvalidArgumentError } from 'commander'
import { createJiti } from 'jiti'

const MAX_LOBBIES = 10_000
const MAX_FINDINGS_SHOWN = 30
const PROGRESS_MS = 5000

const jiti = createJiti(import.meta.url)
const { modes, runChaos } = await jiti.import('../test/chaos/runChaos.ts')

/** @param {string} text */
function parseLobbies(text) {
  const count = Number(text.replace(/[\s,_]/g, ''))
  if (Number.isInteger(count) && count >= 1 && count <= MAX_LOBBIES) return count
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_LOBBIES}.`)
}

/** @param {string[]} names */
const someOf = (names) => (/** @type {string} */ text) =>
  text.split(',').map((word) => {
    const name = names.find((name) => name.toLowerCase() === word.trim().toLowerCase())
    if (!name) throw new InvalidArgumentError(`Choose from ${names.join(', ')}.`)
    return name
  })

const { lobbies, seed, mode, faults } = new Command('npm run chaos --')
  .option('--lobbies <count>', 'how many lobbies, in each mode', parseLobbies, 1000)
  .option('--seed <seed>', 'the same seed gives each lobby the same fate', '1')
  .option(
    '--mode <modes>',
    'with a rival and players who come back, or alone',
    someOf(Object.keys(modes)),
    Object.keys(modes),
  )
  .option(
    '--faults <names>',
    `instead of the mode's own: ${modes.rivalled.faults.join(', ')}`,
    someOf(modes.rivalled.faults),
  )
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse()
  .opts()

const stop = new AbortController()
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort())

const list = (/** @type {Record<string, number>} */ counts) =>
  Object.entries(counts)
    .map(([name, count]) => `${name} ${count}`)
    .join(', ')

for (const name of mode) {
  console.log(`${name}, seed ${seed}`)
  const startedAt = Date.now()
  const seconds = () => Math.round((Date.now() - startedAt) / 1000)
  let shownAt = startedAt
  function onProgress({ block, opened, ended }) {
    stop.signal.throwIfAborted()
    if (Date.now() - shownAt < PROGRESS_MS) return
    shownAt = Date.now()
    const left =
      ended > 0 && ended < lobbies ? `, about ${Math.ceil((seconds() * (lobbies - ended)) / ended)} s to go` : ''
    console.error(`  block ${block}: ${opened} lobbies opened, ${ended} ended${left}`)
  }

  const run = await runChaos({ seed, lobbies, mode: name, faults, onProgress }).catch((error) => {
    if (!stop.signal.aborted) throw error
    process.exit(1)
  })
  console.log(`  ${run.lobbies} lobbies, ${run.blocks} blocks, ${run.jumps} jumps of the clock, ${seconds()} s`)
  for (const part of ['left', 'faults', 'duties', 'mined']) console.log(`  ${part.padEnd(7)} ${list(run[part])}`)
  for (const { check, text } of run.findings.slice(0, MAX_FINDINGS_SHOWN)) console.log(`  FAILED  ${check}: ${text}`)
  if (run.findings.length === 0) console.log('  Every check passed.')
  else {
    console.log(`  ${run.findings.length} findings. The logs and the keeper's tables are in ${run.evidence}.`)
    process.exitCode = 1
  }
}
