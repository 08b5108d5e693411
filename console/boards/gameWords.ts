import type { NamedGameFragment } from '../generated/operations.js'
import { pushflipWords } from './pushflip/pushflipWords.js'

/** What a game calls things that the hub knows only as addresses, bytes and amounts. `view` is its spectator's. */
export type GameWords = {
  /** What each party that has no seat is to the lobby, by its address. */
  roles(view: unknown, participants: readonly { address: string }[]): ReadonlyMap<string, string>
  /** Undefined for a step that is no move. */
  move(move: unknown): string | undefined
  entry(entry: { positionId: string; amount: string }, view: unknown): string
}

type Lobby = { game: { engine: Pick<NonNullable<NamedGameFragment['engine']>, 'rulesId' | 'rulesVersion'> | null } }

/** The id of a game's rules, if they are at the version that the boards here are drawn for. */
export const builtInRules = ({ engine }: Lobby['game']): string | undefined =>
  engine?.rulesVersion === 1 ? engine.rulesId : undefined

/** A config's own engine may have a built-in game's id, and another view. */
export function wordsOf({ game, view }: Lobby & { view: unknown }): GameWords | undefined {
  const isPushflip = builtInRules(game) === 'pushflip' && Array.isArray((view as { bounties?: unknown })?.bounties)
  return isPushflip ? pushflipWords : undefined
}
