import type { Hex } from 'viem'
import type { LobbyHeader } from '../../engine/index.js'
import type { Context } from '../createContext.js'

/** A lobby's game state: from the log or, if its hub logs none, from a call that was made about this very state. */
export async function knownState(lobby: LobbyHeader, { syncStatus, loaders }: Context): Promise<Hex | undefined> {
  if (lobby.gameState !== '0x' || !(await syncStatus())?.gaps.includes('gameState')) return lobby.gameState
  const observation = await loaders.observation.load(lobby.id)
  if (observation?.stateDigest !== lobby.stateDigest || observation.pending) return undefined
  return observation.calledState ?? undefined
}
