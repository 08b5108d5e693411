import { engineBuild, type GameEngine, type MediaBundle } from '../engine/index.js'
import { type PublishedImage, type PublishedMedia, publishMedia } from './media/publishMedia.js'

/** By `engineBuild`. */
export type MediaByEngine = ReadonlyMap<string, MediaBundle>

export type Catalogue = {
  engines: GameEngine[]
  mediaOf(engine: GameEngine): PublishedMedia | undefined
  /** Of all games. */
  images: PublishedImage[]
}

const byRules = ({ descriptor: a }: GameEngine, { descriptor: b }: GameEngine): number =>
  a.rulesId.localeCompare(b.rulesId, 'en') || a.rulesVersion - b.rulesVersion

/** What the server knows of games without asking the database. */
export function createCatalogue(engines: readonly GameEngine[], media: MediaByEngine): Catalogue {
  const published = new Map(
    engines.flatMap((engine) => {
      const bundle = media.get(engineBuild(engine))
      return bundle ? [[engine, publishMedia(engine.descriptor, bundle)] as const] : []
    }),
  )
  return {
    engines: engines.toSorted(byRules),
    mediaOf: (engine) => published.get(engine),
    images: [...published.values()].flatMap(({ images }) => images),
  }
}
