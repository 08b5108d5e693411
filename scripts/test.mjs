// The contracts' tests, then the TypeScript ones, which deploy mocks that the first have compiled. With arguments, it
// runs only the TypeScript tests that they name, which is the only way to run those in test/slow/ and the long ones.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { forge } from './forge.mjs'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))
const filters = process.argv.slice(2)
/** Unlike those in test/slow/, CI runs these on the embedded defaults. `--long` names them all. */
const long = ['providerFaults', 'operations', 'otherHub', 'simulation', 'deploy'].map((name) => `test/${name}.test.ts`)
/** `--slow` is test/slow/ without these, which only `.ci/run --all` runs. */
const longest = [
  ...['apiClient', 'brokenEngines', 'brokenTranscripts', 'connectFour', 'consoleTournaments', 'contractCheck'],
  ...['crowds', 'goingLive', 'install', 'plantedBugs', 'queueBoard', 'replayCommand'],
].map((name) => `test/slow/${name}.test.ts`)
const without = (/** @type {string[]} */ paths) => paths.flatMap((path) => ['--exclude', path])
/** @type {Record<string, string[]>} */
const groups = { '--long': long, '--slow': ['test/slow/', ...without(longest)] }
const report = '.cache/vitest.json'
mkdirSync('.cache', { recursive: true })
rmSync(report, { force: true })

/** A run that fails with no failed test, as on a compile error, still counts as one failure. */
const tally = (/** @type {number | null} */ status, passed = 0, failed = 0) => ({
  passed,
  failed: status === 0 ? failed : Math.max(failed, 1),
})

function testContracts() {
  console.log('Compiling and testing the contracts…')
  const { status, stdout } = forge(filters.length > 0 ? ['build'] : ['test', '--color', 'never'], {
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  })
  const summary = /^Ran \d+ test suites? .*: (\d+) tests? passed, (\d+) failed.*$/m.exec(stdout)
  console.log(status === 0 && summary ? summary[0] : stdout)
  return tally(status, Number(summary?.[1] ?? 0), Number(summary?.[2] ?? 0))
}

function testTypeScript() {
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${report}`]
  const named = filters.flatMap((filter) => groups[filter] ?? filter)
  const selection = named.length > 0 ? named : without(['test/slow/**', ...long])
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', ...reporters, ...selection]
  const { status } = spawnSync(process.execPath, vitest, { stdio: 'inherit' })
  try {
    const { numPassedTests, numFailedTests } = JSON.parse(readFileSync(report, 'utf8'))
    return tally(status, numPassedTests, numFailedTests)
  } catch {
    return tally(1)
  }
}

const [contracts, typescript] = [testContracts(), testTypeScript()]
const [passed, failed] = [contracts.passed + typescript.passed, contracts.failed + typescript.failed]
// `.ci/run` adds these up over its several runs.
writeFileSync('.cache/test-counts', `${passed} ${failed}\n`)
console.log(`${passed} passed, ${failed} failed`)
process.exit(failed > 0 || passed === 0 ? 1 : 0)
