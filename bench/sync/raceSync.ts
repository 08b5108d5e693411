import { isDeepStrictEqual } from 'node:util'
import { median, type Results } from '../results.js'
import { type Columns, readChecksums, readColumns } from './checksums.js'
import type { Contestant } from './contestant.js'
import { launch } from './launch.js'
import { potkeeper, potkeeperCommand, potkeeperWithReplay } from './potkeeper.js'
import type { Arena, Round, Timing } from './withArena.js'

export type Race = {
  arena: Arena
  name: string
  peers: readonly Contestant[]
  runs: number
  withRebuild: boolean
  results: Results
}

/** A run that takes longer than this varies little, and is not repeated. */
const REPEAT_UNDER_SECONDS = 30

const capital = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1)

async function timeRebuild({ job }: Round): Promise<number> {
  const rebuild = launch(potkeeperCommand(job, 'rebuild'), job)
  if ((await rebuild.exited) !== 0) rebuild.checkAlive()
  const { seconds } = rebuild.usage()
  await rebuild.stop()
  return seconds
}

/** From an empty database to current read models, for each contestant in turn. Any difference in the tables throws. */
export async function raceSync({ arena, name, peers, runs, withRebuild, results }: Race): Promise<Timing> {
  const timings = new Map<Contestant, Timing[]>([potkeeper, potkeeperWithReplay, ...peers].map((one) => [one, []]))
  const again = new Map<Contestant, number[]>([potkeeper, ...peers].map((one) => [one, []]))
  const versions = new Map<Contestant, string>()
  let reference: { columns: Columns; checksums: object } | undefined

  async function verify(contestant: Contestant, { client }: Round): Promise<void> {
    const columns = reference?.columns ?? (await readColumns(client))
    const checksums = await readChecksums(client, contestant, columns)
    reference ??= { columns, checksums }
    if (isDeepStrictEqual(checksums, reference.checksums)) return
    throw new Error(
      `${contestant.name} built other tables: ${JSON.stringify({ expected: reference.checksums, checksums }, null, 2)}`,
    )
  }

  for (let run = 1; run <= runs; run++) {
    for (const [contestant, earlier] of timings) {
      if (earlier.some(({ seconds }) => seconds > REPEAT_UNDER_SECONDS)) continue
      console.error(`${name}: ${contestant.name}, run ${run}`)
      await arena.round(contestant, async (round) => {
        versions.set(contestant, round.version)
        earlier.push(await round.sync())
        await verify(contestant, round)
        if (!withRebuild || (contestant !== potkeeper && !contestant.dropReadModelsSql)) return
        if (contestant.dropReadModelsSql)
          await round.stop().then(() => round.client.query(contestant.dropReadModelsSql ?? ''))
        again.get(contestant)?.push(contestant === potkeeper ? await timeRebuild(round) : (await round.sync()).seconds)
        await verify(contestant, round)
      })
    }
  }

  const middle = (contestant: Contestant): Timing => {
    const of = (key: keyof Timing): number => median((timings.get(contestant) ?? []).map((timing) => timing[key]))
    return { seconds: of('seconds'), cpuSeconds: of('cpuSeconds'), peakMb: of('peakMb'), rpcCalls: of('rpcCalls') }
  }
  results.table(
    name,
    [...timings].map(([contestant, all]) => {
      const { seconds, cpuSeconds, peakMb, rpcCalls } = middle(contestant)
      const row = {
        'wall s': seconds,
        'CPU s': cpuSeconds,
        'peak MB': Math.round(peakMb),
        'RPC calls': rpcCalls,
        runs: all.length,
      }
      return {
        indexer: `${contestant.name} ${versions.get(contestant)}`,
        ...row,
        'rebuild s': median(again.get(contestant) ?? []),
      }
    }),
  )

  // The dense case is the headline, and its figures have no prefix.
  const figure = (label: string, value: number): void =>
    results.figure(name === 'dense' ? label : `${name}${capital(label)}`, value)
  const ours = middle(potkeeper)
  figure('syncSeconds', ours.seconds)
  figure('withReplaySeconds', middle(potkeeperWithReplay).seconds)
  for (const peer of peers) {
    const [theirs, versus] = [middle(peer), `Vs${capital(peer.name)}`]
    figure(`sync${versus}`, theirs.seconds / ours.seconds)
    figure(`memory${versus}`, ours.peakMb / theirs.peakMb)
    figure(`rpcCalls${versus}`, ours.rpcCalls / theirs.rpcCalls)
    figure(`rebuild${versus}`, median(again.get(peer) ?? []) / median(again.get(potkeeper) ?? []))
  }
  return ours
}
