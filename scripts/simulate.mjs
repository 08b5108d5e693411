// Runs many seeds of test/simulation.test.ts, shared out among the cores.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { availableParallelism } from 'node:os'
import { Command, InvalidArgumentError } from 'commander'

const MAX_SEEDS = 10_000

/** @param {string} text */
function parseSeeds(text) {
  const [, first, last = first] = /^\s*(\d+)(?:\s*-\s*(\d+))?\s*$/.exec(text) ?? []
  const length = Number(last) - Number(first) + 1
  if (!(length >= 1 && length <= MAX_SEEDS))
    throw new InvalidArgumentError(`Give one seed, or a range of up to ${MAX_SEEDS} such as 1-200.`)
  return Array.from({ length }, (_, index) => Number(first) + index)
}

const { seeds = parseSeeds('1-200') } = new Command('npm run simulate --')
  .option('--seeds <range>', 'one seed, or a range (default: 1-200)', parseSeeds)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse()
  .opts()

// A run spends about half of its time waiting.
const lanes = Math.min(2 * availableParallelism(), seeds.length)
const codes = await Promise.all(
  Array.from({ length: lanes }, async (_, lane) => {
    const env = { ...process.env, SIMULATION_SEEDS: seeds.filter((_, index) => index % lanes === lane).join() }
    const args = ['node_modules/vitest/vitest.mjs', 'run', 'test/simulation.test.ts', '--reporter=verbose']
    return (await once(spawn(process.execPath, args, { env, stdio: 'inherit' }), 'exit'))[0]
  }),
)
const hasFailed = codes.some((code) => code !== 0)
console.log(hasFailed ? 'Some seeds failed: see above.' : `No difference in ${seeds.length} seeds.`)
process.exit(hasFailed ? 1 : 0)
