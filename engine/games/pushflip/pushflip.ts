import { zeroAddress, zeroHash } from 'viem'
import {
  accept,
  type GameContext,
  type GameEngine,
  type OpenContext,
  reject,
  type StepOutcome,
  type Verdict,
} from '../../game/gameEngine.js'
import { findDueWait } from '../../liveness.js'
import { padAddress } from '../../padAddress.js'
import { burnAddress, pushflipUnits } from './amounts.js'
import { deckModulus } from './deckLinks.js'
import { pushflipConfigCodec, pushflipMoveCodec } from './pushflipCodecs.js'
import { minDealerSeconds, minTurnSeconds, pushflipOpenings, pushflipWaits } from './pushflipDeadlines.js'
import { configurePushflip, pushflipDescriptor, pushflipOfferingOf } from './pushflipDescriptor.js'
import { enterPushflip, seatEntries } from './pushflipEntries.js'
import { playMove, seatMoves, seatToAct } from './pushflipMoves.js'
import { pushflipStateCodec } from './pushflipState.js'
import type { PushflipConfig, PushflipMove, PushflipState } from './pushflipTypes.js'
import { type PushflipView, pushflipView } from './pushflipView.js'
import { settle } from './settlement.js'
import { isOver, pushflipOutcome } from './standings.js'
import { bust, endAs, quit, stay, undealt } from './turns.js'

export type PushflipEngine = Required<
  Omit<
    GameEngine<PushflipConfig, PushflipState, PushflipMove, PushflipView>,
    'contracts' | 'fieldKinds' | 'transcript' | 'isUndo'
  >
>

type Context = GameContext<PushflipConfig, PushflipState>

const maxUnit = 1n << 224n
/** Up to this fee, the least bond repays every stake and burn. */
const maxFeeBps = 1000

function faultOf({ lobby, config }: OpenContext<PushflipConfig>): string | undefined {
  const { dealer, dealerPay, unit, seatCount, turnSeconds, dealerSeconds } = config
  const mostPay = BigInt(pushflipUnits.mostDealerPay) * unit
  if (dealer === zeroAddress || dealer === burnAddress) return `${dealer} cannot be the dealer.`
  if (unit < 1n || unit > maxUnit) return `The unit is ${unit}, and must be from 1 to 2^224.`
  if (dealerPay > mostPay) return `The dealer's pay is at most ${mostPay}, not ${dealerPay}.`
  if (seatCount < 2 || seatCount > 4) return `A table has 2 to 4 seats, not ${seatCount}.`
  if (turnSeconds < minTurnSeconds) return `A turn of ${turnSeconds} s is below ${minTurnSeconds} s.`
  if (dealerSeconds < minDealerSeconds) return `The dealer's ${dealerSeconds} s are below ${minDealerSeconds} s.`
  return lobby.feeBps > maxFeeBps ? `The hub's fee of ${lobby.feeBps} bps is above ${maxFeeBps}.` : undefined
}

/** The stage decides the phase. */
function stepTo({ lobby, config }: Context, state: PushflipState): Verdict<StepOutcome<PushflipState>> {
  if (isOver(state)) {
    const recipients = settle({ lobby, config, state }).map(({ recipient }) => recipient)
    return accept({ state, phase: 'RESOLVED', recipients })
  }
  return accept({
    state,
    phase: state.stage === 'ENTROPY' ? 'WAITING_RANDOMNESS' : 'WAITING_PLAYER_ACTION',
    recipients: [],
  })
}

/**
 * PushFlip: two to four players push their luck on a deck that its dealer has proved, and the best hand takes the stakes.
 * The engine checks every reveal, and takes any well-formed proof.
 *
 * @example
 * const config = pushflip.configure({ offering, seatCount: 2, clockSeconds: 30, stake, opener, dealer, now })
 * const actionData = pushflip.codecs.move.encode({ kind: 'HIT' })
 */
export const pushflip: PushflipEngine = {
  descriptor: pushflipDescriptor,
  codecs: { config: pushflipConfigCodec, state: pushflipStateCodec, move: pushflipMoveCodec },

  open(ctx) {
    const fault = faultOf(ctx)
    if (fault) return reject(fault)
    const empty = { ...undealt, bond: 0n, seats: [], gifts: [], bounties: [] }
    return accept({ key: zeroHash, state: { ...empty, since: ctx.timestamp, stage: 'SEATING', deal: 0 } })
  },

  enter: enterPushflip,

  start(ctx) {
    const { lobby, config, state, timestamp } = ctx
    if (lobby.phase !== 'WAITING_FOR_PLAYERS') return reject(`A match cannot start in ${lobby.phase}.`)
    if (state.seats.length < config.seatCount) return reject('A seat is still empty.')
    if (state.bond === 0n) return reject('The dealer has not posted its bond.')
    return stepTo(ctx, { ...state, since: timestamp, stage: 'SEED', deal: 1 })
  },

  applyMove(ctx, { actor, move }) {
    if (ctx.lobby.phase !== 'WAITING_PLAYER_ACTION') return reject(`Nobody may move in ${ctx.lobby.phase}.`)
    const played = playMove(ctx, actor, move)
    return played.ok ? stepTo(ctx, { ...played.value, since: ctx.timestamp }) : played
  },

  applyLiveness(ctx, call) {
    const { lobby, config, state, timestamp } = ctx
    if (lobby.phase !== 'WAITING_PLAYER_ACTION') return reject(`There is no ${call.action} in ${lobby.phase}.`)
    if (call.action === 'RESIGN') {
      const quitter = state.seats.findIndex(({ player, status }) => player === call.actor && status !== 'QUIT')
      if (quitter === -1) return reject(`${call.actor} has no seat, or has already quit.`)
      return stepTo(ctx, quit(state, quitter, timestamp))
    }
    // The one wait always has an actor, so no `ADVANCE` gets past this. Nor does a `SKIP` of the dealer.
    if (!findDueWait(pushflipWaits({ phase: lobby.phase, config, state }), call, timestamp)) {
      return reject(`No wait is open to a ${call.action} of ${call.subject} at ${timestamp}.`)
    }
    const [seat, late] = [seatToAct(state), { ...state, since: timestamp }]
    if (seat === null) return stepTo(ctx, endAs(late, 'DEALER_FORFEITED'))
    if (call.action === 'FORFEIT') return stepTo(ctx, quit(state, seat, timestamp))
    return stepTo(ctx, state.stage === 'BUST' ? bust(late, seat) : stay(late, seat))
  },

  applyRandomness(ctx, randomness) {
    const { lobby, state, timestamp } = ctx
    if (lobby.phase !== 'WAITING_RANDOMNESS') return reject(`No randomness is awaited in ${lobby.phase}.`)
    return stepTo(ctx, { ...state, since: timestamp, stage: 'DECK', entropy: BigInt(randomness) % deckModulus })
  },

  canCancel(ctx, { actor }) {
    if (ctx.lobby.phase === 'WAITING_FOR_PLAYERS' && actor === ctx.lobby.opener) return true
    const { cancelAt } = pushflipOpenings(ctx)
    return cancelAt !== undefined && ctx.timestamp >= cancelAt
  },

  quoteClaim(ctx, { claimId }) {
    if (ctx.lobby.phase !== 'RESOLVED') return reject(`There are no claims in ${ctx.lobby.phase}.`)
    const quote = settle(ctx).find(({ recipient }) => padAddress(recipient) === claimId)
    return quote ? accept(quote) : reject(`Nothing is owed to the claim id ${claimId}.`)
  },

  waits: pushflipWaits,
  openings: pushflipOpenings,

  configure: configurePushflip,
  offeringOf: pushflipOfferingOf,
  entryStake: ({ unit }) => BigInt(pushflipUnits.leastStake) * unit,
  dealerOf: ({ dealer }) => dealer,
  seats: ({ config, state }) =>
    Array.from({ length: config.seatCount }, (_, seat) => state.seats[seat]?.player ?? null),
  seatsToAct: ({ state }) => [seatToAct(state)].filter((seat) => seat !== null),
  legalMoves: ({ state }, { seat }) => seatMoves(state, seat),
  legalEntries: (ctx, { seat }) => seatEntries(ctx, seat),
  forcedMove: ({ state }, seat) => seatMoves(state, seat).at(-1),
  view: pushflipView,
  outcome: ({ lobby, state }) => (lobby.phase === 'RESOLVED' ? pushflipOutcome(state) : undefined),
}
