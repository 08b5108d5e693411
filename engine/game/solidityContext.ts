import type { ContractFunctionArgs } from 'viem'
import type { pvpGameAbi } from '../generated/abis.js'
import { lobbyPhases } from '../phases.js'
import type { LobbyContext } from './gameEngine.js'

/** A lobby as the first argument of a game contract's hooks. */
export function solidityContext(lobby: LobbyContext): ContractFunctionArgs<typeof pvpGameAbi, 'view', 'getClaim'>[0] {
  const { opener, token, pot, step, config, gameState } = lobby
  return {
    lobbyId: lobby.id,
    lobbyKey: lobby.key,
    opener,
    token,
    pot,
    participantCount: BigInt(lobby.participantCount),
    contributionCount: BigInt(lobby.contributionCount),
    protocolFeeBps: lobby.feeBps,
    step,
    phase: lobbyPhases.indexOf(lobby.phase),
    config,
    gameState,
  }
}
