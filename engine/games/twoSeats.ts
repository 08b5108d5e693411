import { type Address, type Hex, maxUint256, numberToHex } from 'viem'
import { splitPot } from '../fee.js'
import {
  accept,
  type GameContext,
  type LobbyContext,
  type Openings,
  type Outcome,
  type Quote,
  reject,
  type Verdict,
} from '../game/gameEngine.js'
import { padAddress } from '../padAddress.js'

// The rules that games of two seats and one exact stake each have in common.

export type Seat = 0 | 1
export type BySeat<T> = readonly [T, T]

/** `players` is in order of entry, and an empty seat is `null`. */
type Table = { players: BySeat<Address | null>; since: bigint }

export const bothSeats: BySeat<Seat> = [0, 1]
/** Two stakes must fit the pot. */
export const maxStake = maxUint256 / 2n
const startTimeout = 86_400n

export const opponentOf = (seat: Seat): Seat => (seat === 0 ? 1 : 0)

export function withSeat<T>(values: BySeat<T>, seat: Seat, value: T): BySeat<T> {
  return seat === 0 ? [value, values[1]] : [values[0], value]
}

export function seatOf({ players }: Table, player: Address): Seat | null {
  if (players[0] === player) return 0
  return players[1] === player ? 1 : null
}

/** An engine's `enter`. A position id is the seat's number. */
export function takeSeat<State extends Table>(
  { lobby, config, state }: GameContext<{ requiredStake: bigint }, State>,
  { entrant, stake }: { entrant: Address; stake: bigint },
): Verdict<{ positionId: Hex; state: State }> {
  if (lobby.phase !== 'WAITING_FOR_PLAYERS') return reject(`Nobody may enter in ${lobby.phase}.`)
  if (seatOf(state, entrant) !== null) return reject(`${entrant} already has a seat.`)
  const seat = bothSeats.find((one) => state.players[one] === null)
  if (seat === undefined) return reject('Both seats are taken.')
  if (stake !== config.requiredStake) return reject(`The stake is ${config.requiredStake}, not ${stake}.`)
  const players = withSeat(state.players, seat, entrant)
  return accept({ positionId: numberToHex(seat, { size: 32 }), state: { ...state, players } })
}

/** Anyone may start a full lobby, and cancel one that has not started in a day. */
export function openingsBeforeStart({ players, since }: Table): Openings & { cancelAt: bigint } {
  const cancelAt = since + startTimeout
  return players.includes(null) ? { cancelAt } : { startAt: since, cancelAt }
}

/** The players by place. Without a winner they share the first. */
export function rankPlayers({ players }: Table, winner: Seat | null): Outcome['ranking'] {
  const seated = players.filter((player) => player !== null)
  if (winner === null) return [seated]
  return (winner === 1 ? seated.toReversed() : seated).map((player) => [player])
}

/** Whom the last step names: the winner, or else both players. */
export function recipientsOf({ players }: Table, winner: Seat | null): Address[] {
  const paid: readonly (Address | null)[] = winner === null ? players : [players[winner]]
  return paid.filter((player) => player !== null)
}

/** A player's half of a draw. An odd unit goes to seat 0. */
export function quoteHalf({ pot, feeBps }: LobbyContext, { players }: Table, claimId: Hex): Verdict<Quote> {
  const recipient = players.find((player) => player !== null && padAddress(player) === claimId)
  if (!recipient) return reject(`The claim id ${claimId} names neither player.`)
  const { distributable } = splitPot(pot, feeBps)
  const half = distributable / 2n
  return accept({ recipient, amount: recipient === players[0] ? distributable - half : half })
}
