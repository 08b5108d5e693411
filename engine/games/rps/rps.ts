import { zeroHash } from 'viem'
import { accept, type GameEngine, reject } from '../../game/gameEngine.js'
import { findDueWait } from '../../liveness.js'
import { maxStake, openingsBeforeStart, quoteHalf, seatOf, takeSeat } from '../twoSeats.js'
import { type RpsConfig, rpsConfigCodec } from './rpsConfig.js'
import { rpsDescriptor, winsNeededIn } from './rpsDescriptor.js'
import { rpsLegalMoves, rpsSeatsToAct } from './rpsLegalMoves.js'
import { type RpsMove, rpsMoveCodec } from './rpsMove.js'
import { rpsWaits, stageOf } from './rpsStage.js'
import { type RpsState, rpsStateCodec } from './rpsState.js'
import { awaitPlayers, commit, resolve, reveal, winnerOf } from './rpsSteps.js'
import { type RpsView, rpsOutcome, rpsView } from './rpsView.js'

/** Rock-paper-scissors has no `SKIP`, and so no forced move. */
export type RpsEngine = Required<
  Omit<
    GameEngine<RpsConfig, RpsState, RpsMove, RpsView>,
    'contracts' | 'fieldKinds' | 'transcript' | 'forcedMove' | 'isUndo' | 'dealerOf' | 'legalEntries'
  >
>

const minWindowSeconds = 5
const maxWinsNeeded = 9

const unplayed: Omit<RpsState, 'since'> = {
  players: [null, null],
  round: 0,
  wins: [0, 0],
  quitter: null,
  abandoned: false,
  commitments: [null, null],
  picks: [null, null],
  lastPicks: null,
}

/**
 * Rock-paper-scissors: in each round both players commit to a pick, and then both reveal it.
 *
 * @example
 * const [rock, paper, scissors] = rps.legalMoves(ctx, { seat, secret })
 * // Once both have committed, the same secret finds the pick again.
 * const [reveal] = rps.legalMoves(laterCtx, { seat, secret })
 */
export const rps: RpsEngine = {
  descriptor: rpsDescriptor,
  codecs: { config: rpsConfigCodec, state: rpsStateCodec, move: rpsMoveCodec },

  open({ config: { requiredStake, windowSeconds, winsNeeded }, timestamp }) {
    if (windowSeconds < minWindowSeconds)
      return reject(`A window of ${windowSeconds} s is below ${minWindowSeconds} s.`)
    if (winsNeeded < 1 || winsNeeded > maxWinsNeeded) {
      return reject(`A match takes 1 to ${maxWinsNeeded} wins, not ${winsNeeded}.`)
    }
    if (requiredStake > maxStake) return reject(`Two stakes of ${requiredStake} would overflow the pot.`)
    return accept({ key: zeroHash, state: { ...unplayed, since: timestamp } })
  },

  enter: takeSeat,

  start({ lobby, state, timestamp }) {
    if (lobby.phase !== 'WAITING_FOR_PLAYERS') return reject(`A match cannot start in ${lobby.phase}.`)
    if (state.players.includes(null)) return reject('A seat is still empty.')
    return awaitPlayers({ ...state, since: timestamp, round: 1 })
  },

  applyMove(ctx, { actor, move }) {
    const stage = stageOf(ctx.lobby.phase, ctx.config, ctx.state)
    if (!stage) return reject(`Nobody may move in ${ctx.lobby.phase}.`)
    const seat = seatOf(ctx.state, actor)
    if (seat === null) return reject(`${actor} has no seat.`)
    if (ctx.timestamp > stage.deadline) return reject(`The window closed at ${stage.deadline}.`)
    if (move.kind !== stage.kind) return reject(`This stage takes a ${stage.kind}, not a ${move.kind}.`)
    if (!stage.owing.includes(seat)) return reject(`${actor} has already made this round's ${move.kind}.`)
    return move.kind === 'COMMIT' ? commit(ctx, seat, move.commitment) : reveal(ctx, seat, actor, move)
  },

  applyLiveness({ lobby: { phase }, config, state, timestamp }, call) {
    if (phase !== 'WAITING_PLAYER_ACTION') return reject(`There is no ${call.action} in ${phase}.`)
    const ended = { ...state, since: timestamp }
    if (call.action === 'RESIGN') {
      const quitter = seatOf(state, call.actor)
      return quitter === null ? reject(`${call.actor} has no seat.`) : resolve({ ...ended, quitter })
    }
    // No player's wait has a `dueAt`, so no `SKIP` gets past this.
    const wait = findDueWait(rpsWaits({ phase, config, state }), call, timestamp)
    if (!wait) return reject(`No wait is open to a ${call.action} of ${call.subject} at ${timestamp}.`)
    if (call.action === 'ADVANCE') return resolve({ ...ended, abandoned: true })
    return resolve({ ...ended, quitter: seatOf(state, wait.actor) })
  },

  applyRandomness: () => reject('Rock-paper-scissors takes no randomness.'),

  canCancel({ lobby, state, timestamp }, { actor }) {
    if (lobby.phase !== 'WAITING_FOR_PLAYERS') return false
    return actor === lobby.opener || timestamp >= openingsBeforeStart(state).cancelAt
  },

  quoteClaim({ lobby, state }, { claimId }) {
    if (lobby.phase !== 'RESOLVED' || winnerOf(state) !== null) return reject('Only a draw or a no-contest has claims.')
    return quoteHalf(lobby, state, claimId)
  },

  waits: rpsWaits,
  openings: ({ lobby, state }) => (lobby.phase === 'WAITING_FOR_PLAYERS' ? openingsBeforeStart(state) : {}),

  configure({ offering, stake, clockSeconds }) {
    const winsNeeded = winsNeededIn[offering.id]
    if (!winsNeeded) throw new TypeError(`"${offering.id}" is no offering of rock-paper-scissors.`)
    return { requiredStake: stake, windowSeconds: clockSeconds, winsNeeded }
  },
  offeringOf: ({ windowSeconds, winsNeeded }) =>
    rpsDescriptor.offerings.find(({ id, clocks }) => winsNeededIn[id] === winsNeeded && clocks.includes(windowSeconds))
      ?.id,
  entryStake: ({ requiredStake }) => requiredStake,
  seats: ({ state }) => state.players,
  seatsToAct: rpsSeatsToAct,
  legalMoves: rpsLegalMoves,
  view: rpsView,
  outcome: rpsOutcome,
}
