import type { Divergence } from '../divergence.js'
import type { GameEngine } from '../game/gameEngine.js'
import { checkEngineFits } from './checkEngineFits.js'
import type { GoldenMatch } from './goldenMatch.js'
import { walkMatch } from './walkMatch.js'

/**
 * Every place where an engine and a recorded match disagree, in order. It throws for an engine of other rules.
 *
 * @example
 * expect(replayGoldenMatch(parseGoldenMatch(text, 'draw.json'), bones)).toEqual([])
 */
export function replayGoldenMatch(match: GoldenMatch, engine: GameEngine): Divergence[] {
  checkEngineFits(engine, match.rules, 'The match')
  return Array.from(walkMatch(match, engine), ({ divergences }) => divergences).flat()
}
