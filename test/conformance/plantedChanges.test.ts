import { readdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import { build, stop } from 'esbuild'
import * as viem from 'viem'
import { afterAll, expect, it } from 'vitest'
import { parseGoldenMatch, replayGoldenMatch } from '../../engine/index.js'
import { plantedChanges } from './plantedChanges.js'

afterAll(stop)

const recorded = {}
function matchesOf(game) {
  const read = (file) => ({ file, match: parseGoldenMatch(readFileSync(file, 'utf8'), file) })
  recorded[game] ??= readdirSync(`test/golden/${game}`).map((name) => read(`test/golden/${game}/${name}`))
  return recorded[game]
}

/** A game's engine, built from its own source with one replacement in one line. */
async function engineWith(game, [file, from, to]) {
  const path = resolve('engine', file)
  const parts = readFileSync(path, 'utf8').split(from)
  expect(parts, `${file} has "${from}" exactly once`).toHaveLength(2)
  expect(from + to).not.toContain('\n')

  const change = (loaded) => (loaded.path === path ? { contents: parts.join(to), loader: 'ts' } : undefined)
  const { outputFiles } = await build({
    ...{
      entryPoints: [`engine/games/${game}/${game}.ts`],
      bundle: true,
      packages: 'external',
      format: 'cjs',
      write: false,
    },
    plugins: [{ name: 'plant', setup: ({ onLoad }) => onLoad({ filter: /\.ts$/ }, change) }],
  })
  const module = { exports: {} }
  const require = (name) => (name === 'viem' ? viem : createRequire(import.meta.url)(name))
  new Function('module', 'require', outputFiles[0].text)(module, require)
  return module.exports[game]
}

it('plants 28 different changes', () => {
  expect(new Set(plantedChanges.map(({ edit }) => edit.join())).size).toBe(28)
})

it.each(plantedChanges)(
  'catches in $game that $change, at the step where it first matters',
  async ({ game, edit, matters }) => {
    const engine = await engineWith(game, edit)
    const [caught, expected] = [{}, {}]
    for (const { file, match } of matchesOf(game)) {
      const [first] = replayGoldenMatch(match, engine)
      if (first) caught[file] = { event: first.event, seq: first.seq, step: first.step }

      const events = match.entries.map(({ event }) => event)
      const at = events.findIndex((event, index) => matters(event, events.slice(0, index)))
      if (at === -1) continue
      const step = events.slice(0, at + 1).findLast((event) => event.step)?.step ?? 0
      expected[file] = { event: events[at].name, seq: events[at].seq, step }
    }
    expect(Object.keys(expected)).not.toEqual([])
    expect(caught).toEqual(expected)
  },
)
