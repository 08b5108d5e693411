import type { Outcome } from '../../game/gameEngine.js'
import { scoreHand } from './cards.js'
import type { Bounty, PushflipSeat, PushflipState } from './pushflipTypes.js'

type Seats = readonly PushflipSeat[]

/** The seats that count, by score and then by seat. */
function byScore(seats: Seats, counts: (seat: PushflipSeat, index: number) => boolean): number[] {
  return seats
    .flatMap((seat, index) => (counts(seat, index) ? [{ index, score: scoreHand(seat.hand) }] : []))
    .sort((a, b) => b.score - a.score || a.index - b.index)
    .map(({ index }) => index)
}

/** The seats that have stayed, the best first. */
export const survivorsOf = (seats: Seats): number[] => byScore(seats, ({ status }) => status === 'STAYED')

/** Whom this seat's RugPull or Vampire would take from. */
export function targetOf(seats: Seats, seat: number): number | null {
  return byScore(seats, ({ status }, index) => index !== seat && status !== 'BUST' && status !== 'QUIT')[0] ?? null
}

export const winnerOf = ({ stage, seats }: PushflipState): number | null =>
  stage === 'WON' ? (survivorsOf(seats)[0] ?? null) : null

export const isOver = ({ stage }: Pick<PushflipState, 'stage'>): boolean =>
  stage === 'WON' || stage === 'RETURNED' || stage === 'DEALER_FORFEITED'

/** Whether the match has a winner, who met this bounty's condition. */
export function isEarned(state: PushflipState, { kind, threshold }: Bounty): boolean {
  const winner = state.seats[winnerOf(state) ?? -1]
  if (!winner) return false
  if (kind === 'SEVEN_CARDS') return winner.isPushFlip
  if (kind === 'SCORE_ABOVE') return scoreHand(winner.hand) > threshold
  return kind === 'ONLY_SURVIVOR' ? survivorsOf(state.seats).length === 1 : winner.hasTakenSecondChance
}

export function pushflipOutcome({ stage, seats }: PushflipState): Outcome {
  const placed = stage === 'WON' ? survivorsOf(seats) : []
  const others = seats.flatMap((_, index) => (placed.includes(index) ? [] : [index]))
  const places = [...placed.map((index) => [index]), others].filter((place) => place.length > 0)
  return { ranking: places.map((place) => place.flatMap((index) => seats[index]?.player ?? [])), reason: stage }
}
