import { accept, type GameContext, reject, type StepOutcome, type Verdict } from 'potkeeper/engine'
import type { Address } from 'viem'
import { hasFour, openColumns, type Seat, withDisc } from './board.js'
import type { Config, Move, State } from './codecs.js'

export type Context = GameContext<Config, State>
type Step = Verdict<StepOutcome<State>>

const seats = [0, 1] as const
const opponentOf = (seat: Seat): Seat => (seat === 0 ? 1 : 0)

export const seatOf = ({ players }: State, player: Address | null): Seat | undefined =>
  seats.find((seat) => players[seat] === player)

export function winnerOf({ quitter, board }: State): Seat | undefined {
  return quitter === null ? seats.find((seat) => hasFour(board, seat)) : opponentOf(quitter)
}

/** The players by place. In a draw they share the first. */
export function rankingOf(state: State): Address[][] {
  const winner = winnerOf(state)
  const places = winner === undefined ? [seats] : [[winner], [opponentOf(winner)]]
  return places.map((place) => place.flatMap((seat) => state.players[seat] ?? []))
}

export const resolve = (state: State): Step =>
  accept({ state, phase: 'RESOLVED', recipients: rankingOf(state)[0] ?? [] })

export const awaitPlayer = (state: State): Step => accept({ state, phase: 'WAITING_PLAYER_ACTION', recipients: [] })

/** The first is the one that `SKIP` plays. */
export function movesOf({ lobby, state }: Context, seat: number | null): Move[] {
  if (lobby.phase !== 'WAITING_PLAYER_ACTION' || seat !== state.turn) return []
  if (state.tentative !== null) return [{ kind: 'CONFIRM' }, { kind: 'UNDO' }]
  return openColumns(state.board).map((column) => ({ kind: 'DROP', column }))
}

function place({ state, timestamp }: Context, seat: Seat, column: number): Step {
  const placed = { ...state, tentative: null, board: withDisc(state.board, column, seat) }
  if (hasFour(placed.board, seat) || openColumns(placed.board).length === 0) return resolve(placed)
  return awaitPlayer({ ...placed, turn: opponentOf(seat), since: timestamp })
}

/** Only a placed disc restarts the clock. A tentative drop and an undo leave it running. */
export function play(ctx: Context, seat: Seat, move: Move): Step {
  const { config, state } = ctx
  if (move.kind !== 'DROP') {
    if (state.tentative === null) return reject(`There is no drop to ${move.kind}.`)
    return move.kind === 'CONFIRM' ? place(ctx, seat, state.tentative) : awaitPlayer({ ...state, tentative: null })
  }
  if (state.tentative !== null) return reject('Confirm or undo the last drop first.')
  if (!openColumns(state.board).includes(move.column)) return reject(`Column ${move.column} has no room.`)
  return config.undo ? awaitPlayer({ ...state, tentative: move.column }) : place(ctx, seat, move.column)
}
