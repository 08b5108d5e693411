import { burnAddress, pushflipUnits } from '../../../engine/games/pushflip/amounts.js'
import { describeCard } from '../../../engine/games/pushflip/cards.js'
import type { Bounty, Card, PushflipMove } from '../../../engine/games/pushflip/pushflipTypes.js'
import type { PushflipView } from '../../../engine/games/pushflip/pushflipView.js'
import type { GameWords } from '../gameWords.js'
import type { AsJson } from '../SeatName.js'

export type TableView = AsJson<PushflipView>

export const suits = ['spades', 'hearts', 'diamonds', 'clubs'] as const

const positions = { bond: 0x100, treasury: 0x200, firstBounty: 0x300, burn: 0x400 }

const moveNames = {
  HIT: 'Hit',
  STAY: 'Stay',
  DECLINE: 'Decline a second chance',
  SEED: 'Commit to a seed',
  DECK: 'Commit to the deck, with its proof',
}

/** Such as `7 of hearts`, `Vampire` or `×3`. */
export function nameOfCard(id: Card): string {
  const card = describeCard(id)
  return card.kind === 'ALPHA' ? `${card.name} of ${suits[card.suit]}` : card.name
}

/** What the winner must have done, to follow "for". */
export function conditionOf({ kind, threshold }: Pick<Bounty, 'kind' | 'threshold'>): string {
  return {
    SEVEN_CARDS: 'winning with a PushFlip',
    SCORE_ABOVE: `winning with more than ${threshold.toLocaleString('en')}`,
    ONLY_SURVIVOR: 'being the only one to stay',
    COMEBACK: 'winning after a second chance',
  }[kind]
}

function whyNotStarted({ seats, seatCount, bond }: TableView): string {
  if (seats.length < seatCount) return `${seats.length} of ${seatCount} seats are taken.`
  return bond === '0' ? 'The dealer owes its bond.' : 'The bond is posted, and anyone may start.'
}

/** Where the table stands, and who owes what. */
export function describeStage(view: TableView): string {
  const { stage, turn, winner } = view
  return {
    SEATING: whyNotStarted(view),
    SEED: 'The dealer owes the hash of its seed.',
    ENTROPY: 'The hub owes the randomness for the shuffle.',
    DECK: 'The dealer owes the deck and its proof.',
    TURN: `Seat ${turn} is to hit or stay.`,
    DRAW: `The dealer owes seat ${turn} a card.`,
    SCRY: `The dealer owes a look at the next card, for seat ${turn}’s scry.`,
    BUST: `Seat ${turn} has bust, and may buy a second chance.`,
    WON: `Seat ${winner} has won.`,
    RETURNED: 'Nobody has won, and the stakes are returned.',
    DEALER_FORFEITED: 'The dealer was forfeited. Its bond goes to the seats.',
  }[stage]
}

export const pushflipWords: GameWords = {
  roles(view, participants) {
    const { dealer, seats } = view as TableView
    const sponsors = participants.filter(({ address }) => !seats.some(({ player }) => player === address))
    return new Map([
      ...sponsors.map(({ address }) => [address, 'Sponsor'] as const),
      [dealer, 'Dealer'],
      [burnAddress, 'Burn address'],
    ])
  },

  move(decoded) {
    const move = decoded as AsJson<PushflipMove> | null
    if (!move) return undefined
    return move.kind === 'REVEAL' ? `Reveal the ${nameOfCard(move.card)}` : moveNames[move.kind]
  },

  entry({ positionId, amount }, view) {
    const { bounties, unit } = view as TableView
    const position = Number(positionId)
    if (position < positions.bond) return `Seat ${position}`
    if (position === positions.bond) return 'The dealer’s bond'
    if (position === positions.treasury) return 'A gift to the treasury'
    if (position === positions.burn)
      return BigInt(amount) === BigInt(pushflipUnits.scry) * BigInt(unit) ? 'A scry' : 'A second chance'
    const bounty = bounties[position - positions.firstBounty]
    return bounty ? `A bounty for ${conditionOf(bounty)}` : 'A bounty'
  },
}
