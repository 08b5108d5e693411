import type { GameEngine } from '../engine/index.js'
import type { KeeperPolicy } from '../workers/duty.js'

export type PotkeeperConfig = {
  /** Engines for your own games, matched to contracts by `rules()`. One for a built-in game's rules replaces ours. */
  engines?: readonly GameEngine[]
  keeper?: Partial<KeeperPolicy>
}

/**
 * Types a `potkeeper.config.ts`.
 *
 * @example
 * export default defineConfig({ keeper: { maxSkips: 4 } })
 */
export function defineConfig(config: PotkeeperConfig): PotkeeperConfig {
  return config
}
