import { engineBuild, findEngine } from '../game/descriptor.js'
import type { GameEngine } from '../game/gameEngine.js'
import { printable } from '../printable.js'
import { SetupError } from '../setupError.js'
import type { GoldenMatch } from './goldenMatch.js'

/** Refuses an engine for other rules, whose verdict would mean nothing. Where none are named, any engine may try. */
export function checkEngineFits(engine: GameEngine, rules: GoldenMatch['rules'], subject: string): void {
  if (!rules || findEngine([engine], rules)) return
  const played = `${printable(rules.rulesId, 64)}@${rules.rulesVersion}`
  throw new SetupError(
    `${subject} has the rules ${played}, and the engine is ${engineBuild(engine)}. Use one for them.`,
  )
}
