import { statSync, writeFileSync } from 'node:fs'
import { readTextFile } from '../../../devnet/readTextFile.js'
import { checkEngineFits } from '../../../engine/golden/checkEngineFits.js'
import {
  findEngine,
  formatGoldenMatch,
  type GameEngine,
  type GoldenMatch,
  MAX_GOLDEN_LENGTH,
  parseGoldenMatch,
} from '../../../engine/index.js'
import { describeError, printable } from '../../../engine/printable.js'
import { SetupError } from '../../../engine/setupError.js'
import { loadConfig } from '../../config/loadConfig.js'

/** The longest match, if it was saved as UTF-16. */
const MAX_BYTES = 2 * MAX_GOLDEN_LENGTH + 2

function readText(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false })
  if (!stats) {
    const hint = /^0x[0-9a-f]{40}$/i.test(file) ? ' For all matches of a game, use --game.' : ''
    throw new SetupError(`"${printable(file, 200)}" is neither a lobby’s id nor a file.${hint}`)
  }
  if (!stats.isFile()) throw new SetupError(`${file} is not a file. Name one golden match.`)
  if (stats.size > MAX_BYTES) {
    throw new SetupError(`${file} has ${stats.size} bytes. A golden match holds ${MAX_GOLDEN_LENGTH} characters.`)
  }
  try {
    return readTextFile(file)
  } catch (error) {
    throw new SetupError(`${file} cannot be read: ${describeError(error)}`)
  }
}

async function configuredEngine({ rules, entries: [opening] }: GoldenMatch, file: string): Promise<GameEngine> {
  const address = opening?.event.name === 'LobbyOpened' ? opening.event.game : undefined
  const engine = findEngine((await loadConfig()).engines, rules ?? { address, rulesId: null, rulesVersion: null })
  if (engine) return engine
  const played = rules ? `the rules ${printable(rules.rulesId, 64)}@${rules.rulesVersion}` : `the game ${address}`
  throw new SetupError(`${file} needs an engine for ${played}. Give --engine, or add one to potkeeper.config.ts.`)
}

/** A golden match, with the engine to replay it: the candidate, or else the one for its rules. */
export async function readGoldenFile(
  file: string,
  candidate: GameEngine | undefined,
): Promise<{ match: GoldenMatch; engine: GameEngine }> {
  const match = parseGoldenMatch(readText(file), file)
  if (candidate) checkEngineFits(candidate, match.rules, file)
  return { match, engine: candidate ?? (await configuredEngine(match, file)) }
}

export function writeGoldenFile(file: string, match: GoldenMatch): void {
  const text = formatGoldenMatch(match)
  try {
    writeFileSync(file, text)
  } catch (error) {
    throw new SetupError(`--export cannot write "${file}": ${describeError(error)}`)
  }
}
