import type { Address } from 'viem'
import type { GameContext, Quote } from '../../game/gameEngine.js'
import { leastBond, treasuryOf } from './amounts.js'
import { type DescribedCard, deckSize, describeCard, scoreHand } from './cards.js'
import { seenCards } from './deckLinks.js'
import type { Bounty, Card, PushflipConfig, PushflipSeat, PushflipStage, PushflipState } from './pushflipTypes.js'
import { restOfPot, settle } from './settlement.js'
import { isEarned, isOver, targetOf, winnerOf } from './standings.js'

/** `burned` and `airdropped` are in units, over the whole match. */
export type PushflipSeatView = Omit<PushflipSeat, 'hand'> & { hand: DescribedCard[]; score: number }

/** All of it is on chain, so every reader sees the same. Each `bigint` amount is in the token's smallest units. */
export type PushflipView = {
  /** A cancelled lobby keeps the stage that it was in. */
  stage: PushflipStage
  /** From 1 at the start, to 10. */
  deal: number
  /** Whose turn it is, also while the dealer owes that seat a card. */
  turn: number | null
  /** Whom a RugPull or a Vampire would take from, if that seat drew one. */
  target: number | null
  seatCount: number
  /** Only those that are taken. */
  seats: PushflipSeatView[]
  /** The card that was scried, which the next hit draws. */
  next: DescribedCard | null
  discards: DescribedCard[]
  /** The ids of the cards that this deal has not revealed, in ascending order. */
  unseen: Card[]
  /** What the next reveal must hash to. It also picks what a scried Vampire will steal. */
  link: bigint
  unit: bigint
  dealer: Address
  dealerPay: bigint
  /** Zero until it is posted. */
  bond: bigint
  leastBond: bigint
  /** What is left for Airdrops. */
  treasury: bigint
  bounties: (Bounty & { isEarned: boolean })[]
  /** What a winner takes as the pot stands, after the fee and the dealer's pay, and besides bounties and airdrops. */
  prize: bigint
  winner: number | null
  /** Each address's claim, once the match is resolved. */
  payouts: Quote[]
}

export function pushflipView({ lobby, config, state }: GameContext<PushflipConfig, PushflipState>): PushflipView {
  const { stage, deal, turn, next, link, bond } = state
  const { seatCount, unit, dealer, dealerPay } = config
  const seen = new Set(seenCards(state))
  return {
    stage,
    deal,
    turn,
    target: turn === null ? null : targetOf(state.seats, turn),
    seatCount,
    seats: state.seats.map((seat) => ({ ...seat, hand: seat.hand.map(describeCard), score: scoreHand(seat.hand) })),
    next: next === null ? null : describeCard(next),
    discards: state.discards.map(describeCard),
    unseen: Array.from({ length: deckSize }, (_, id) => id).filter((id) => !seen.has(id)),
    link,
    unit,
    dealer,
    dealerPay,
    bond,
    leastBond: leastBond(state),
    treasury: treasuryOf(state, unit),
    bounties: state.bounties.map((bounty) => ({ ...bounty, isEarned: isEarned(state, bounty) })),
    prize: restOfPot({ lobby, config, state: { ...state, stage: 'WON' } }),
    winner: winnerOf(state),
    payouts: isOver(state) ? settle({ lobby, config, state }) : [],
  }
}
