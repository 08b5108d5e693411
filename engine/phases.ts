/** In the order of the Solidity enum: a phase's index is its number on chain. */
export const lobbyPhases = [
  'NONE',
  'WAITING_FOR_PLAYERS',
  'IN_PROGRESS',
  'WAITING_RANDOMNESS',
  'WAITING_PLAYER_ACTION',
  'RESOLVED',
  'CANCELLED',
] as const
export type LobbyPhase = (typeof lobbyPhases)[number]

/** In the order of the Solidity enum. */
export const settlementModes = ['NONE', 'IMMEDIATE', 'CLAIMABLE'] as const
export type SettlementMode = (typeof settlementModes)[number]

/** Whether a lobby in this phase has opened and not yet ended. */
export function isLive(phase: LobbyPhase): boolean {
  return phase !== 'NONE' && phase !== 'RESOLVED' && phase !== 'CANCELLED'
}
