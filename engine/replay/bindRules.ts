import { bindHooks, type Hooks } from '../game/bindHooks.js'
import { engineBuild } from '../game/descriptor.js'
import type { GameEngine } from '../game/gameEngine.js'

/** An engine, ready for `replayEvent`. */
export type Rules = { engine: GameEngine; hooks: Hooks; build: string }

export function bindRules(engine: GameEngine): Rules {
  return { engine, hooks: bindHooks(engine), build: engineBuild(engine) }
}
