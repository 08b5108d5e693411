import { type Address, type Hex, zeroHash } from 'viem'
import { accept, type GameContext, reject, type StepOutcome, type Verdict } from '../../game/gameEngine.js'
import { type BySeat, opponentOf, recipientsOf, type Seat, withSeat } from '../twoSeats.js'
import { type RpsBinding, rpsCommitment } from './rpsCommitment.js'
import type { RpsConfig } from './rpsConfig.js'
import { beats, type RpsPick } from './rpsPick.js'
import type { RpsState } from './rpsState.js'

export type RpsContext = GameContext<RpsConfig, RpsState>
export type RpsStep = Verdict<StepOutcome<RpsState>>

export const lastRoundOf = ({ winsNeeded }: RpsConfig): number => 5 * winsNeeded

export function bindingOf({ hub, lobby, state }: RpsContext, player: Address): RpsBinding {
  return { hub, lobbyId: lobby.id, round: state.round, player }
}

/** Who wins a match that has ended in this state; `null` for a draw or a no-contest. */
export function winnerOf({ quitter, abandoned, wins }: RpsState): Seat | null {
  if (quitter !== null) return opponentOf(quitter)
  if (abandoned || wins[0] === wins[1]) return null
  return wins[0] > wins[1] ? 0 : 1
}

export const awaitPlayers = (state: RpsState): RpsStep =>
  accept({ state, phase: 'WAITING_PLAYER_ACTION', recipients: [] })

export const resolve = (state: RpsState): RpsStep =>
  accept({ state, phase: 'RESOLVED', recipients: recipientsOf(state, winnerOf(state)) })

export function commit({ state, timestamp }: RpsContext, seat: Seat, commitment: Hex): RpsStep {
  if (commitment === zeroHash) return reject('A commitment cannot be zero.')
  const commitments = withSeat(state.commitments, seat, commitment)
  return awaitPlayers({ ...state, commitments, since: commitments.includes(null) ? state.since : timestamp })
}

function finishRound({ config, state, timestamp }: RpsContext, lastPicks: BySeat<RpsPick>): RpsStep {
  const winsOf = (seat: Seat): number =>
    state.wins[seat] + (beats(lastPicks[seat], lastPicks[opponentOf(seat)]) ? 1 : 0)
  const wins = [winsOf(0), winsOf(1)] as const
  const next: RpsState = { ...state, since: timestamp, wins, commitments: [null, null], picks: [null, null], lastPicks }
  if (Math.max(...wins) >= config.winsNeeded || state.round >= lastRoundOf(config)) return resolve(next)
  return awaitPlayers({ ...next, round: state.round + 1 })
}

export function reveal(ctx: RpsContext, seat: Seat, player: Address, opened: { pick: RpsPick; salt: Hex }): RpsStep {
  const { state } = ctx
  if (rpsCommitment(bindingOf(ctx, player), opened.pick, opened.salt) !== state.commitments[seat]) {
    return reject(`That pick and salt do not open the commitment of ${player}.`)
  }
  const picks = withSeat(state.picks, seat, opened.pick)
  const [first, second] = picks
  return first && second ? finishRound(ctx, [first, second]) : awaitPlayers({ ...state, picks })
}
