import type { LobbyPhase } from '../../phases.js'
import { openColumns } from './bonesBoard.js'
import type { BonesMove } from './bonesMove.js'
import type { BonesState } from './bonesState.js'

/**
 * The moves of the seat to act, or none if it is nobody's turn. The first is the one that `SKIP` plays.
 *
 * @example
 * bonesLegalMoves({ phase: header.phase, state: bones.codecs.state.decode(header.gameState) }) // [{ kind: 'ROLL' }]
 */
export function bonesLegalMoves({ phase, state }: { phase: LobbyPhase; state: BonesState }): BonesMove[] {
  if (phase !== 'WAITING_PLAYER_ACTION' || state.turn === null) return []
  if (state.die === null) return [{ kind: 'ROLL' }]
  return openColumns(state.boards[state.turn]).map((column) => ({ kind: 'PLACE', column }))
}
