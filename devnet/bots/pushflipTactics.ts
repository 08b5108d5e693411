import {
  adviseSeat,
  type GameContext,
  houseStakeUnits,
  type PushflipAdvice,
  type PushflipConfig,
  type PushflipMove,
  type PushflipState,
  pushflip,
  pushflipEntryCodec,
  pushflipUnits,
  scoreHand,
} from '../../engine/index.js'
import type { Entry, Turn } from './tableScripts.js'

type PushflipTurn = Turn<PushflipConfig, PushflipState>

/** Below this risk, the next card is not worth paying to see. */
const SCRY_FROM = 0.08
const TREASURY_UNITS = 100n
const BOUNTY_UNITS = 20n
const bounties = [
  { bounty: 'SCORE_ABOVE', threshold: 30 },
  { bounty: 'COMEBACK', threshold: 0 },
] as const

const adviceFor = ({ ctx, seat }: PushflipTurn): PushflipAdvice | undefined =>
  adviseSeat(pushflip.view(ctx, { seat }), seat)

/** The advisor's move, except that a seat never draws a card that is known to bust it, nor stays on a lost score. */
function choosePushflipMove({ seats }: PushflipState, turn: PushflipTurn): PushflipMove {
  const advice = adviceFor(turn)
  if (!advice) return { kind: 'DECLINE' }
  if (advice.bustProbability === 1) return { kind: 'STAY' }
  const isBeaten = seats.some(({ status, hand }) => status === 'STAYED' && scoreHand(hand) >= advice.score)
  const mayHit = pushflip.legalMoves(turn.ctx, turn).some(({ kind }) => kind === 'HIT')
  return { kind: isBeaten && mayHit ? 'HIT' : advice.action }
}

/** Two second chances in three, and a scry on one in three of the turns that have some risk. */
function buys(kind: string, turn: PushflipTurn): boolean {
  const isOneInThree = turn.chance % 3n === 0n
  return kind === 'SCRY' ? isOneInThree && (adviceFor(turn)?.bustProbability ?? 0) >= SCRY_FROM : !isOneInThree
}

export const playingPushflip = { engine: pushflip, strategy: choosePushflipMove, buys }

export const againstTheHouse = { houseMultiple: BigInt(houseStakeUnits / pushflipUnits.leastStake) }

/** A gift to the treasury, and then each bounty, until the table has them all. */
export function sponsorPushflip({ config, state }: GameContext<PushflipConfig, PushflipState>): Entry | undefined {
  const { encode } = pushflipEntryCodec
  if (state.gifts.length === 0) return { stake: TREASURY_UNITS * config.unit, data: encode({ kind: 'TREASURY' }) }
  const next = bounties[state.bounties.length]
  return next && { stake: BOUNTY_UNITS * config.unit, data: encode({ kind: 'BOUNTY', ...next }) }
}
