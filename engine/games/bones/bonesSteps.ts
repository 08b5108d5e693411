import { accept, reject, type StepOutcome, type Verdict } from '../../game/gameEngine.js'
import { opponentOf, recipientsOf } from '../twoSeats.js'
import { addDie, bonesScore, columnHeight, knockOut, openColumns } from './bonesBoard.js'
import type { BonesMove } from './bonesMove.js'
import type { BonesSeat, BonesState } from './bonesState.js'

export type BonesStep = Verdict<StepOutcome<BonesState>>

/** Who wins a match that has ended in this state; `null` for a draw. */
export function winnerOf({ quitter, boards }: BonesState): BonesSeat | null {
  if (quitter !== null) return opponentOf(quitter)
  const lead = bonesScore(boards[0]) - bonesScore(boards[1])
  if (lead === 0) return null
  return lead > 0 ? 0 : 1
}

export const awaitRandomness = (state: BonesState): BonesStep =>
  accept({ state, phase: 'WAITING_RANDOMNESS', recipients: [] })

export const awaitPlayer = (state: BonesState): BonesStep =>
  accept({ state, phase: 'WAITING_PLAYER_ACTION', recipients: [] })

export const resolve = (state: BonesState): BonesStep =>
  accept({ state, phase: 'RESOLVED', recipients: recipientsOf(state, winnerOf(state)) })

/** Plays a move for the seat to act, whether its player chose the move or a `SKIP` forced it. */
export function play(state: BonesState, seat: BonesSeat, move: BonesMove, now: bigint): BonesStep {
  const { die, boards } = state
  if (move.kind === 'ROLL') {
    return die === null ? awaitRandomness({ ...state, since: now }) : reject(`The ${die} must be placed first.`)
  }
  if (die === null) return reject('There is no die to place: roll first.')
  if (boards[seat][move.column].length === columnHeight) return reject(`Column ${move.column} is full.`)

  const turn = opponentOf(seat)
  const own = addDie(boards[seat], move.column, die)
  const facing = knockOut(boards[turn], move.column, die)
  const next: BonesState = { ...state, since: now, turn, die: null, boards: seat === 0 ? [own, facing] : [facing, own] }
  return openColumns(own).length === 0 ? resolve(next) : awaitPlayer(next)
}
