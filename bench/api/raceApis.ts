import { deepStrictEqual } from 'node:assert'
import { median, type Results } from '../results.js'
import { applyLoad, CONNECTIONS, type Load } from './applyLoad.js'
import type { Api } from './withApi.js'
import { type Exchange, workloads } from './workloads.js'

export type RaceOptions = { lobbies: number; runs: number; seconds: number }

/** Each server has cursors of its own. */
const dataOf = ({ answer }: Exchange): unknown =>
  JSON.parse(answer, (name, value) => (name === 'endCursor' ? undefined : value))

/** Puts the same requests to each API in turn, of which the first is Potkeeper's. Any difference in the data throws. */
export async function raceApis(apis: readonly Api[], options: RaceOptions, results: Results): Promise<void> {
  const { lobbies, runs, seconds } = options
  for (const [name, prepare] of Object.entries(workloads)) {
    const sides: { api: Api; exchanges: Exchange[]; loads: Load[] }[] = []
    for (const api of apis) {
      const exchanges = await prepare(api, lobbies)
      for (const [index, expected] of sides[0]?.exchanges.entries() ?? [])
        deepStrictEqual(exchanges[index] && dataOf(exchanges[index]), dataOf(expected))
      sides.push({ api, exchanges, loads: [] })
    }
    for (let run = 0; run <= runs; run++) {
      for (const { api, exchanges, loads } of sides) {
        console.error(`${name}: ${api.name}, ${run === 0 ? 'warm-up' : `run ${run}`}`)
        const load = await applyLoad(api, exchanges, seconds)
        if (run > 0) loads.push(load)
      }
    }

    const rows = sides.map(({ api, loads }) => {
      const middle = (key: keyof Load): number => median(loads.map((load) => load[key]))
      return {
        server: `${api.name} ${api.version}`,
        'requests a second': Math.round(middle('perSecond')),
        'p50 ms': middle('p50Ms'),
        'p99 ms': middle('p99Ms'),
        'CPU µs a request': Math.round(middle('cpuUs')),
        "PostgreSQL's CPU µs": Math.round(middle('databaseCpuUs')),
      }
    })
    results.table(`${name}: ${lobbies} lobbies, ${CONNECTIONS} connections`, rows)
    const [ours = Number.NaN, ponders = Number.NaN] = rows.map((row) => row['requests a second'])
    results.figure(`${name}PerSecond`, ours)
    results.figure(`${name}VsPonder`, ours / ponders)
  }
}
