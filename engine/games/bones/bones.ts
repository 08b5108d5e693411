import { zeroHash } from 'viem'
import { rollDie } from '../../dice.js'
import { accept, type GameEngine, type Openings, reject } from '../../game/gameEngine.js'
import { findDueWait, type Wait } from '../../liveness.js'
import { padAddress } from '../../padAddress.js'
import type { LobbyPhase } from '../../phases.js'
import { maxStake, openingsBeforeStart, quoteHalf, seatOf, takeSeat } from '../twoSeats.js'
import { emptyBoard } from './bonesBoard.js'
import { type BonesConfig, bonesConfigCodec } from './bonesConfig.js'
import { bonesDescriptor } from './bonesDescriptor.js'
import { bonesLegalMoves } from './bonesLegalMoves.js'
import { type BonesMove, bonesMoveCodec } from './bonesMove.js'
import { type BonesState, bonesStateCodec } from './bonesState.js'
import { awaitPlayer, awaitRandomness, play, resolve, winnerOf } from './bonesSteps.js'
import { type BonesView, bonesOutcome, bonesView } from './bonesView.js'

/** Bones has every optional member but those for undo, a dealer and entries in play, and no field of a special kind. */
export type BonesEngine = Required<
  Omit<
    GameEngine<BonesConfig, BonesState, BonesMove, BonesView>,
    'contracts' | 'fieldKinds' | 'transcript' | 'isUndo' | 'dealerOf' | 'legalEntries'
  >
>

const minTurnSeconds = 5
const randomnessTimeout = 3_600n

function waits({ phase, config, state }: { phase: LobbyPhase; config: BonesConfig; state: BonesState }): Wait[] {
  const actor = state.turn === null ? null : state.players[state.turn]
  if (phase !== 'WAITING_PLAYER_ACTION' || actor === null) return []
  const turnLength = BigInt(config.turnSeconds)
  const dueAt = state.since + turnLength
  return [{ kind: 'PLAYER_ACTION', actor, subject: padAddress(actor), dueAt, forfeitAt: dueAt + 2n * turnLength }]
}

function openingsOf(phase: LobbyPhase, state: BonesState): Openings {
  if (phase === 'WAITING_RANDOMNESS') return { cancelAt: state.since + randomnessTimeout }
  return phase === 'WAITING_FOR_PLAYERS' ? openingsBeforeStart(state) : {}
}

/**
 * Bones: two players take turns to roll a die and place it, and the higher board takes the pot.
 *
 * @example
 * const config = bones.codecs.config.encode({ requiredStake: 10n ** 18n, turnSeconds: 30 })
 * const actionData = bones.codecs.move.encode({ kind: 'PLACE', column: 2 })
 */
export const bones: BonesEngine = {
  descriptor: bonesDescriptor,
  codecs: { config: bonesConfigCodec, state: bonesStateCodec, move: bonesMoveCodec },

  open({ config: { requiredStake, turnSeconds }, timestamp }) {
    if (turnSeconds < minTurnSeconds) return reject(`A turn of ${turnSeconds} s is below ${minTurnSeconds} s.`)
    if (requiredStake > maxStake) return reject(`Two stakes of ${requiredStake} would overflow the pot.`)
    const boards = [emptyBoard, emptyBoard] as const
    const state: BonesState = { players: [null, null], since: timestamp, turn: null, die: null, quitter: null, boards }
    return accept({ key: zeroHash, state })
  },

  enter: takeSeat,

  start({ lobby, state, timestamp }) {
    if (lobby.phase !== 'WAITING_FOR_PLAYERS') return reject(`A match cannot start in ${lobby.phase}.`)
    if (state.players.includes(null)) return reject('A seat is still empty.')
    return awaitRandomness({ ...state, since: timestamp })
  },

  applyMove({ lobby, state, timestamp }, { actor, move }) {
    if (lobby.phase !== 'WAITING_PLAYER_ACTION') return reject(`Nobody may move in ${lobby.phase}.`)
    if (state.turn === null || state.players[state.turn] !== actor) return reject(`It is not the turn of ${actor}.`)
    return play(state, state.turn, move, timestamp)
  },

  applyLiveness({ lobby: { phase }, config, state, timestamp }, call) {
    const { turn } = state
    if (phase !== 'WAITING_PLAYER_ACTION' || turn === null) return reject(`There is no ${call.action} in ${phase}.`)
    if (call.action === 'RESIGN') {
      const quitter = seatOf(state, call.actor)
      return quitter === null ? reject(`${call.actor} has no seat.`) : resolve({ ...state, since: timestamp, quitter })
    }
    // The one wait always has an actor, so no `ADVANCE` gets past this.
    if (!findDueWait(waits({ phase, config, state }), call, timestamp)) {
      return reject(`No wait is open to a ${call.action} of ${call.subject} at ${timestamp}.`)
    }
    if (call.action === 'FORFEIT') return resolve({ ...state, since: timestamp, quitter: turn })
    const [forced] = bonesLegalMoves({ phase, state })
    return forced ? play(state, turn, forced, timestamp) : reject('There is no move to force.')
  },

  applyRandomness({ lobby, state, timestamp }, randomness) {
    if (lobby.phase !== 'WAITING_RANDOMNESS') return reject(`No randomness is awaited in ${lobby.phase}.`)
    if (state.turn !== null) return awaitPlayer({ ...state, since: timestamp, die: rollDie(randomness) })
    return awaitPlayer({ ...state, since: timestamp, turn: (BigInt(randomness) & 1n) === 0n ? 0 : 1 })
  },

  canCancel({ lobby, state, timestamp }, { actor }) {
    if (lobby.phase === 'WAITING_FOR_PLAYERS' && actor === lobby.opener) return true
    const { cancelAt } = openingsOf(lobby.phase, state)
    return cancelAt !== undefined && timestamp >= cancelAt
  },

  quoteClaim({ lobby, state }, { claimId }) {
    if (lobby.phase !== 'RESOLVED' || winnerOf(state) !== null) return reject('Only a draw has claims.')
    return quoteHalf(lobby, state, claimId)
  },

  waits,
  openings: ({ lobby, state }) => openingsOf(lobby.phase, state),

  configure: ({ stake, clockSeconds }) => ({ requiredStake: stake, turnSeconds: clockSeconds }),
  offeringOf: ({ turnSeconds }) => bonesDescriptor.offerings.find(({ clocks }) => clocks.includes(turnSeconds))?.id,
  entryStake: ({ requiredStake }) => requiredStake,
  seats: ({ state }) => state.players,
  seatsToAct: ({ lobby, state: { turn } }) => (lobby.phase === 'WAITING_PLAYER_ACTION' && turn !== null ? [turn] : []),
  legalMoves: ({ lobby: { phase }, state }, { seat }) => (seat === state.turn ? bonesLegalMoves({ phase, state }) : []),
  forcedMove: ({ lobby: { phase }, state }, seat) =>
    seat === state.turn ? bonesLegalMoves({ phase, state })[0] : undefined,
  view: ({ lobby, state }) => bonesView(lobby.phase, state),
  outcome: ({ lobby, state }) => (lobby.phase === 'RESOLVED' ? bonesOutcome(state) : undefined),
}
