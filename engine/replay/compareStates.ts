import type { Hex } from 'viem'
import type { DivergenceKind } from '../divergence.js'
import type { GameEngine } from '../game/gameEngine.js'
import { type Difference, difference } from './difference.js'

/** A state, with whatever else its hook returned that belongs with it: a lobby's key, an entry's position. */
export type HookOutput = { gameState: Hex } & Record<string, Hex>

function decode(engine: GameEngine, { gameState, ...rest }: HookOutput): object {
  const state = engine.codecs.state.decode(gameState)
  return typeof state === 'object' && !Array.isArray(state) ? { ...state, ...rest } : { state, ...rest }
}

function decodedDifference(engine: GameEngine, expected: HookOutput, actual: HookOutput): Difference | undefined {
  try {
    const found = difference('STATE', decode(engine, expected), decode(engine, actual))
    return found.diff.length > 0 ? found : undefined
  } catch {
    return undefined
  }
}

/** The bytes decide. The engine's codec only names the fields, and where it cannot, the bytes are shown. */
export function compareStates(engine: GameEngine, expected: HookOutput, actual: HookOutput): Difference[] {
  if (Object.entries(expected).every(([key, value]) => value.toLowerCase() === actual[key])) return []
  const found = decodedDifference(engine, expected, actual) ?? difference('STATE', expected, actual)
  const kindOf = (path: string): DivergenceKind =>
    Object.entries(engine.fieldKinds ?? {}).find(([field]) => field === path.split('.')[0])?.[1] ?? 'STATE'
  const kinds = new Set(found.diff.map(({ path }) => kindOf(path)))
  return [...kinds].map((kind) => ({ ...found, kind, diff: found.diff.filter(({ path }) => kindOf(path) === kind) }))
}
