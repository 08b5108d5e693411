import { type Address, type Hex, zeroAddress, zeroHash } from 'viem'
import { accept, type StepOutcome, type StepPhase, type Verdict } from '../game/gameEngine.js'
import type { Wait } from '../liveness.js'
import { padAddress } from '../padAddress.js'
import type { LobbyPhase } from '../phases.js'
import { foldWord } from './hashes.js'
import type { TableConfig } from './runRules.js'
import type { SeatStatus, TableSeat, TableState } from './tableState.js'

// How a match of any transcript game goes from step to step.

export type Score<Run> = (run: Run) => number

export const settleTimeout = 86_400n

const phases: readonly [SeatStatus, StepPhase][] = [
  ['RUNNING', 'WAITING_PLAYER_ACTION'],
  ['COMMITTED', 'WAITING_RANDOMNESS'],
  ['FINISHED', 'IN_PROGRESS'],
]

export const seatsThatAre = ({ seats }: Pick<TableState, 'seats'>, wanted: SeatStatus): number[] =>
  seats.flatMap(({ status }, seat) => (status === wanted ? [seat] : []))

export function changeSeat<Run>(state: TableState<Run>, seat: number, change: Partial<TableSeat>): TableState<Run> {
  return { ...state, seats: state.seats.map((one, index) => (index === seat ? { ...one, ...change } : one)) }
}

/** The players by score, the best first, and those who tie together in the order of their seats. */
export function rankSeats<Run>({ seats, results }: TableState<Run>, score: Score<Run>): Address[][] {
  const scores = results.map((run) => (run === null ? 0 : score(run)))
  const places = [...new Set(scores)].sort((a, b) => b - a)
  return places.map((place) => seats.filter((_, seat) => scores[seat] === place).map(({ player }) => player))
}

/** Ends a step: the seats decide its phase, and a new phase restarts the clock. */
export function concludeStep<Run>(
  { lobby, timestamp }: { lobby: { phase: LobbyPhase }; timestamp: bigint },
  state: TableState<Run>,
  score: Score<Run>,
): Verdict<StepOutcome<TableState<Run>>> {
  const phase = phases.find(([status]) => seatsThatAre(state, status).length > 0)?.[1] ?? 'RESOLVED'
  const recipients = phase === 'RESOLVED' ? (rankSeats(state, score)[0] ?? []) : []
  return accept({ state: phase === lobby.phase ? state : { ...state, since: timestamp }, phase, recipients })
}

export function foldRandomness<Run>(state: TableState<Run>, { rounds }: TableConfig, randomness: Hex): TableState<Run> {
  const isLast = state.round === rounds
  const isServed = (seat: number): boolean => state.round === 0 || state.seats[seat]?.status === 'COMMITTED'
  return {
    ...state,
    round: isLast ? state.round : state.round + 1,
    seats: state.seats.map((one, seat) => (isServed(seat) ? { ...one, status: isLast ? 'FINISHED' : 'RUNNING' } : one)),
    folds: state.folds.map((fold, seat) => (isServed(seat) ? foldWord(fold, randomness) : fold)),
  }
}

export function tableWaits({
  phase,
  config,
  state,
}: {
  phase: LobbyPhase
  config: TableConfig
  state: TableState<unknown>
}): Wait[] {
  if (phase === 'IN_PROGRESS')
    return [
      {
        kind: 'TIMED_ADVANCE',
        actor: zeroAddress,
        subject: zeroHash,
        dueAt: state.since + settleTimeout,
        forfeitAt: 0n,
      },
    ]
  if (phase !== 'WAITING_PLAYER_ACTION') return []
  const dueAt = state.since + BigInt(config.clockSeconds)
  return state.seats
    .filter(({ status }) => status === 'RUNNING')
    .map(({ player }) => ({ kind: 'PLAYER_ACTION', actor: player, subject: padAddress(player), dueAt, forfeitAt: 0n }))
}
