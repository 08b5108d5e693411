import type { Address, Hex } from 'viem'

/** An id from 0 to 93. */
export type Card = number

export type PushflipConfig = {
  dealer: Address
  /** For the whole match, in the token's smallest units. */
  dealerPay: bigint
  unit: bigint
  seatCount: number
  turnSeconds: number
  dealerSeconds: number
}

// In each list, a name's index is its number on chain.
export const pushflipStages = [
  'SEATING',
  'SEED',
  'ENTROPY',
  'DECK',
  'TURN',
  'DRAW',
  'SCRY',
  'BUST',
  'WON',
  'RETURNED',
  'DEALER_FORFEITED',
] as const
export const pushflipStatuses = ['PLAYING', 'STAYED', 'BUST', 'QUIT'] as const
export const bountyKinds = ['SEVEN_CARDS', 'SCORE_ABOVE', 'ONLY_SURVIVOR', 'COMEBACK'] as const

export type PushflipStage = (typeof pushflipStages)[number]
export type PushflipStatus = (typeof pushflipStatuses)[number]
export type BountyKind = (typeof bountyKinds)[number]

export type PushflipSeat = {
  player: Address
  stake: bigint
  status: PushflipStatus
  hasTakenSecondChance: boolean
  hasScried: boolean
  isPushFlip: boolean
  /** In units, over the whole match. */
  burned: number
  /** In units, over the whole match. */
  airdropped: number
  hand: readonly Card[]
}

export type Gift = { sponsor: Address; amount: bigint }
export type Bounty = Gift & { kind: BountyKind; threshold: number }

export type PushflipState = {
  since: bigint
  stage: PushflipStage
  deal: number
  turn: number | null
  /** The card that was scried, and is not yet drawn. */
  next: Card | null
  discards: readonly Card[]
  /** What the next reveal must hash to. */
  link: bigint
  seedHash: bigint
  salt: Hex
  entropy: bigint
  bond: bigint
  /** Only those that are taken. */
  seats: readonly PushflipSeat[]
  gifts: readonly Gift[]
  bounties: readonly Bounty[]
}

/** The eight words of a Groth16 proof, as the verifier takes them. */
export type DeckProof = readonly bigint[]

export type PushflipMove =
  | { kind: 'HIT' | 'STAY' | 'DECLINE' }
  | { kind: 'SEED'; seedHash: bigint; salt: Hex }
  | { kind: 'DECK'; link: bigint; proof: DeckProof }
  | { kind: 'REVEAL'; card: Card; nextLink: bigint }

export type PushflipEntry =
  | { kind: 'SEAT' | 'BOND' | 'TREASURY' | 'SECOND_CHANCE' | 'SCRY' }
  | { kind: 'BOUNTY'; bounty: BountyKind; threshold: number }
