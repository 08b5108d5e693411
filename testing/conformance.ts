import type { Tally } from './contract/agreesWithContract.js'
import { type Check, createSuite } from './createSuite.js'
import { type ConformanceOptions, parseOptions } from './parseOptions.js'

/**
 * A game's conformance suite, as named checks for any test runner. Nothing is played or started until one runs.
 *
 * @example
 * for (const { name, run } of conformance({ engine: connectFour, contract: 'ConnectFour.sol' })) test(name, run)
 */
export function conformance<Config, State, Move>(options: ConformanceOptions<Config, State, Move>): Check[] {
  return createSuite(parseOptions(options)).checks
}

/** A check that passed has no `error`. */
export type CheckResult = { name: string; error?: Error }
export type ConformanceReport = { passed: boolean; results: CheckResult[]; tally: Tally }

/**
 * Runs the whole suite with no test runner. `onResult` hears of each check as it ends.
 *
 * @example
 * const { passed, tally } = await runConformance({ engine, contract, matches: 1000 })
 */
export async function runConformance<Config, State, Move>(
  options: ConformanceOptions<Config, State, Move>,
  onResult?: (result: CheckResult) => void,
): Promise<ConformanceReport> {
  const { checks, tally } = createSuite(parseOptions(options))
  const results: CheckResult[] = []
  for (const { name, run } of checks) {
    const result = await run().then(
      () => ({ name }),
      (error) => ({ name, error: error instanceof Error ? error : new Error(String(error)) }),
    )
    results.push(result)
    onResult?.(result)
  }
  return { passed: results.every(({ error }) => !error), results, tally }
}
