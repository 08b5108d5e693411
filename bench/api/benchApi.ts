import { withGraphql } from '../peers/ponder/contestant.js'
import type { Results } from '../results.js'
import type { Machine } from '../sync/withArena.js'
import { countStatements } from './countStatements.js'
import { deriveHistory } from './deriveHistory.js'
import { measureScale, SCALE } from './measureScale.js'
import { raceApis } from './raceApis.js'
import { type Api, potkeeperWithApi, untilServing, withApi, withChain } from './withApi.js'

export const apiPartNames = ['race', 'statements', 'scale'] as const

export type ApiOptions = { parts: readonly string[]; only: readonly string[]; runs: number; isSmall: boolean }

const sizes = {
  small: { lobbies: 1000, seconds: 2, repeats: 12 },
  full: { lobbies: 10_000, seconds: 4, repeats: 45 },
}

export async function benchApi(machine: Machine, options: ApiOptions, results: Results): Promise<void> {
  const { parts, only, runs, isSmall } = options
  const { lobbies, seconds, repeats } = isSmall ? sizes.small : sizes.full
  const history = await deriveHistory(lobbies)
  const race = (...apis: Api[]): Promise<void> => raceApis(apis, { lobbies, runs, seconds }, results)

  await withChain(machine, history, 1, (arena) =>
    withApi(arena, potkeeperWithApi, async (ours) => {
      if (parts.includes('race'))
        await (only.includes('ponder') ? withApi(arena, withGraphql, (ponder) => race(ours, ponder)) : race(ours))
      if (parts.includes('statements')) await countStatements(ours, history, results)
      if (!parts.includes('scale')) return
      // The race has warmed this process, which would count against the larger database.
      await ours.stop()
      await ours.sync()
      await untilServing(Number(new URL(ours.url).port))
      await withChain(machine, history, SCALE, (larger) =>
        withApi(larger, potkeeperWithApi, (large) => measureScale([ours, large], { history, repeats }, results)),
      )
    }),
  )
}
