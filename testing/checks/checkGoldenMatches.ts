import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { type Divergence, type GameEngine, parseGoldenMatch, replayGoldenMatch } from '../../engine/index.js'
import { describeError } from '../../engine/printable.js'
import { SetupError } from '../../engine/setupError.js'
import { show } from '../shrink/formatFinding.js'

function filesAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) throw new SetupError(`${path} does not exist. Give a golden match, or a folder of them.`)
  if (!stats.isDirectory()) return [path]
  const names = readdirSync(path).filter((name) => /^[^.].*\.json$/i.test(name))
  if (names.length > 0) return names.sort().map((name) => join(path, name))
  throw new SetupError(`${path} holds no .json file. \`potkeeper replay <lobby> --export\` writes a golden match.`)
}

function describe({ step, event, kind, diff }: Divergence): string {
  const fields = diff.map(({ path, engine, chain }) => `\n  ${path}: engine ${show(engine)}, chain ${show(chain)}`)
  return `diverges at step ${step}, in ${event} (${kind})${fields.join('')}`
}

function problemsIn(file: string, engine: GameEngine): string[] {
  const match = parseGoldenMatch(readFileSync(file, 'utf8'), file)
  try {
    const [first] = replayGoldenMatch(match, engine)
    return first ? [`${file} ${describe(first)}`] : []
  } catch (error) {
    return [`${file}: ${describeError(error)}`]
  }
}

/** Throws with the first divergence of each match that has one. */
export function checkGoldenMatches(engine: GameEngine, paths: readonly string[]): void {
  const problems = paths.flatMap(filesAt).flatMap((file) => problemsIn(file, engine))
  if (problems.length > 0) throw new Error(problems.join('\n'))
}
