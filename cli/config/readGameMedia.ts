import { existsSync } from 'node:fs'
import { packageFile } from '../../db/packageFile.js'
import { readMedia } from '../../devnet/readMedia.js'
import { builtInEngines, engineBuild, findEngine, type GameEngine, type MediaBundle } from '../../engine/index.js'
import { SetupError } from '../../engine/setupError.js'
import type { ConfiguredGame } from './loadConfig.js'

/** An engine for a built-in game's rules has our media, until the config gives it others. */
function builtInFolder({ descriptor }: GameEngine): string | undefined {
  const folder = findEngine(builtInEngines, descriptor) && packageFile(`media/${descriptor.rulesId}`)
  return folder && existsSync(folder) ? folder : undefined
}

/** Each engine's bundle by `engineBuild`, and what is wrong with those that the config names. */
export function readGameMedia(
  engines: readonly GameEngine[],
  games: readonly ConfiguredGame[],
): { media: Map<string, MediaBundle>; problems: string[] } {
  const media = new Map<string, MediaBundle>()
  const problems: string[] = []
  for (const engine of engines) {
    const [game, ...others] = games.filter((one) => one.media && one.engine === engine)
    for (const other of others.filter((one) => one.media !== game?.media)) {
      problems.push(`games.${other.name}.media: differs from that of games.${game?.name}, which has the same engine`)
    }
    const folder = game?.media ?? builtInFolder(engine)
    try {
      if (folder) media.set(engineBuild(engine), readMedia(folder))
    } catch (error) {
      if (!game || !(error instanceof SetupError)) throw error
      problems.push(`games.${game.name}.media: ${error.message.replaceAll('\n', '\n  ')}`)
    }
  }
  return { media, problems }
}
