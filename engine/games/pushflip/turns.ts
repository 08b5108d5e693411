import { zeroHash } from 'viem'
import type { PushflipSeat, PushflipStage, PushflipState } from './pushflipTypes.js'
import { survivorsOf } from './standings.js'

// How a match moves from seat to seat and from deal to deal. Nothing here checks who asks, or sets `since`.

const lastDeal = 10
const pushFlipSize = 7

/** The table and a hand as each deal finds them. */
export const undealt = { turn: null, next: null, discards: [], link: 0n, seedHash: 0n, salt: zeroHash, entropy: 0n }
export const emptyHanded = { hand: [], hasTakenSecondChance: false, hasScried: false, isPushFlip: false }

export function withSeat(state: PushflipState, seat: number, change: Partial<PushflipSeat>): PushflipState {
  return { ...state, seats: state.seats.map((one, index) => (index === seat ? { ...one, ...change } : one)) }
}

export function seatAt({ seats }: PushflipState, seat: number): PushflipSeat {
  const found = seats[seat]
  if (!found) throw new RangeError(`The state has no seat ${seat}.`)
  return found
}

export const endAs = (state: PushflipState, stage: PushflipStage): PushflipState => ({ ...state, stage, turn: null })

function endDeal(state: PushflipState): PushflipState {
  if (survivorsOf(state.seats).length > 0) return endAs(state, 'WON')
  if (state.deal >= lastDeal) return endAs(state, 'RETURNED')
  const seats = state.seats.map((seat): PushflipSeat => {
    return { ...seat, ...emptyHanded, status: seat.status === 'QUIT' ? 'QUIT' : 'PLAYING' }
  })
  return { ...state, ...undealt, stage: 'SEED', deal: state.deal + 1, seats }
}

/** Gives the turn to the first seat that has still to play, or else ends the deal. */
export function passTurn(state: PushflipState): PushflipState {
  const turn = state.seats.findIndex(({ status }) => status === 'PLAYING')
  return turn === -1 ? endDeal(state) : { ...state, stage: 'TURN', turn }
}

export const stay = (state: PushflipState, seat: number): PushflipState =>
  passTurn(withSeat(state, seat, { status: 'STAYED', isPushFlip: seatAt(state, seat).hand.length === pushFlipSize }))

export const bust = (state: PushflipState, seat: number): PushflipState =>
  passTurn(withSeat(state, seat, { status: 'BUST' }))

/** A resignation or a forfeit. It sets `since` only if it moves the match on, so that it buys nobody time. */
export function quit(before: PushflipState, seat: number, now: bigint): PushflipState {
  const state = withSeat(before, seat, { status: 'QUIT' })
  if (state.seats.every(({ status }) => status === 'QUIT')) return endAs({ ...state, since: now }, 'RETURNED')
  const isWaitedFor = state.turn === seat && (state.stage === 'TURN' || state.stage === 'BUST')
  return isWaitedFor ? passTurn({ ...state, since: now }) : state
}
