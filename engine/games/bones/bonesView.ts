import type { Address } from 'viem'
import type { Outcome } from '../../game/gameEngine.js'
import type { LobbyPhase } from '../../phases.js'
import { bothSeats, rankPlayers } from '../twoSeats.js'
import { type BonesBoard, bonesScore } from './bonesBoard.js'
import type { BonesSeat, BonesState } from './bonesState.js'
import { winnerOf } from './bonesSteps.js'

/** Bones hides nothing, so every reader sees the same. `turn` and `die` are `null` unless the match is in play. */
export type BonesView = {
  seats: { player: Address | null; board: BonesBoard; score: number }[]
  turn: BonesSeat | null
  die: number | null
}

export function bonesView(phase: LobbyPhase, { players, boards, turn, die }: BonesState): BonesView {
  const seats = bothSeats.map((seat) => ({
    player: players[seat],
    board: boards[seat],
    score: bonesScore(boards[seat]),
  }))
  const isOver = phase === 'RESOLVED' || phase === 'CANCELLED'
  return isOver ? { seats, turn: null, die: null } : { seats, turn, die }
}

/** The state does not tell a resignation from a forfeit: both are `QUIT`. */
export function bonesOutcome(state: BonesState): Outcome {
  return { ranking: rankPlayers(state, winnerOf(state)), reason: state.quitter === null ? 'BOARD_FULL' : 'QUIT' }
}
