import { encodeFunctionData } from 'viem'
import { decodeLivenessStatus, type LobbyHeader, lobbyPhases, pvpLivenessAbi, type Wait } from '../engine/index.js'
import type { View } from './callView.js'

export const MAX_WAITS = 1024
/** Five words for each wait, after a head of at most four. */
const MAX_RESULT_LENGTH = 2 + 64 * (4 + 5 * MAX_WAITS)

/** A game's `liveness` view of a state, or why its answer is of no use. */
export async function readWaits(
  view: View,
  { game, phase, config, gameState }: Pick<LobbyHeader, 'game' | 'phase' | 'config' | 'gameState'>,
): Promise<{ waits: readonly Wait[] } | { problem: string }> {
  const args = [lobbyPhases.indexOf(phase), config, gameState] as const
  const result = await view(game, encodeFunctionData({ abi: pvpLivenessAbi, args }))
  if (result === undefined) return { problem: "The game's liveness view reverts, or runs out of gas." }
  if (result.length > MAX_RESULT_LENGTH) return { problem: `The game's liveness view returns over ${MAX_WAITS} waits.` }
  try {
    return decodeLivenessStatus(result)
  } catch {
    return { problem: "The game's liveness view returns something that is no list of waits." }
  }
}
