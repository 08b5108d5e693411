// Runs the conformance suite on the built-in games, with many more matches than `npm test` plays.
import { Command, InvalidArgumentError } from 'commander'
import * as bytecodes from '../dist/devnet/generated/bytecode.js'
import { builtInEngines } from '../dist/engine/index.js'
import { runConformance } from '../dist/testing/index.js'
import { MAX_MATCHES } from '../dist/testing/parseOptions.js'
import { suiteOf } from '../test/conformance/suiteOf.mjs'

const suites = Object.fromEntries(
  builtInEngines.map((engine) => [engine.descriptor.rulesId, suiteOf(engine, bytecodes)]),
)
const names = Object.keys(suites)

/** @param {string} text */
function parseMatches(text) {
  const count = /^\d+$/.test(text.replace(/[\s,_]/g, '')) ? Number(text.replace(/\D/g, '')) : 0
  if (count < 1 || count > MAX_MATCHES) throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_MATCHES}.`)
  return count
}

/** @param {string} text */
function parseGame(text) {
  const name = text.trim().toLowerCase()
  if (!names.includes(name)) throw new InvalidArgumentError(`Give one of ${names.join(', ')}.`)
  return name
}

const { matches, seed, game } = new Command('npm run conform --')
  .option('--matches <count>', 'how many matches of each game', parseMatches, 1000)
  .option('--seed <seed>', 'the same seed plays the same matches', '1')
  .option('--game <name>', `only one of ${names.join(', ')}`, parseGame)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse()
  .opts()

const figure = (/** @type {number} */ count) => count.toLocaleString('en-US')

for (const name of game ? [game] : names) {
  console.log(`${name}, seed ${seed}`)
  const { passed, tally } = await runConformance({ ...suites[name], matches, seed }, ({ name, error }) =>
    console.log(error ? `  FAILED  ${name}\n\n${error.message}\n` : `  ok  ${name}`),
  )
  console.log(`  ${figure(tally.matches)} matches, ${figure(tally.calls)} calls, ${figure(tally.refusals)} refusals`)
  for (const [ending, count] of Object.entries(tally.endings).sort(([, a], [, b]) => b - a)) {
    console.log(`  ${figure(count).padStart(7)}  ${ending}`)
  }
  if (!passed) process.exitCode = 1
}
