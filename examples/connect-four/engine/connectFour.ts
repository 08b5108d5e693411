import {
  accept,
  findDueWait,
  type GameEngine,
  type LobbyPhase,
  type Openings,
  padAddress,
  reject,
  splitPot,
  type Wait,
} from 'potkeeper/engine'
import { numberToHex, zeroHash } from 'viem'
import { emptyBoard } from './board.js'
import { type Config, codecs, type Move, type State } from './codecs.js'
import { descriptor } from './descriptor.js'
import { awaitPlayer, movesOf, play, rankingOf, resolve, seatOf, winnerOf } from './steps.js'

/** The game hides nothing, so every reader sees the same. */
export type View = Pick<State, 'players' | 'board' | 'turn' | 'tentative'>

const [hour, day] = [3_600n, 86_400n]

function waits({ phase, config, state }: { phase: LobbyPhase; config: Config; state: State }): Wait[] {
  const actor = state.turn !== null && state.players[state.turn]
  if (phase !== 'WAITING_PLAYER_ACTION' || !actor) return []
  const after = (turns: number): bigint => state.since + BigInt(turns * config.turnSeconds)
  return [{ kind: 'PLAYER_ACTION', actor, subject: padAddress(actor), dueAt: after(1), forfeitAt: after(3) }]
}

function openings({ lobby, state }: { lobby: { phase: LobbyPhase }; state: State }): Openings {
  if (lobby.phase === 'WAITING_RANDOMNESS') return { cancelAt: state.since + hour }
  if (lobby.phase !== 'WAITING_FOR_PLAYERS') return {}
  return { cancelAt: state.since + day, ...(state.players.includes(null) ? {} : { startAt: state.since }) }
}

export const connectFour: GameEngine<Config, State, Move, View> = {
  descriptor,
  codecs,

  // The mirrors of the contract's hooks.

  open({ config, timestamp }) {
    if (config.turnSeconds < 5) return reject('A turn lasts at least 5 seconds.')
    const unset = { turn: null, tentative: null, quitter: null }
    return accept({ key: zeroHash, state: { players: [null, null], since: timestamp, ...unset, board: emptyBoard } })
  },

  enter({ lobby, config, state }, { entrant, stake }) {
    const seat = seatOf(state, null)
    if (lobby.phase !== 'WAITING_FOR_PLAYERS' || seat === undefined) return reject('There is no free seat.')
    if (state.players.includes(entrant)) return reject(`${entrant} has a seat already.`)
    if (stake !== config.stake) return reject(`The stake is ${config.stake}.`)
    const players = state.players.with(seat, entrant)
    return accept({ positionId: numberToHex(seat, { size: 32 }), state: { ...state, players } })
  },

  start({ lobby, state, timestamp }) {
    if (lobby.phase !== 'WAITING_FOR_PLAYERS' || state.players.includes(null)) return reject('It cannot start now.')
    return accept({ state: { ...state, since: timestamp }, phase: 'WAITING_RANDOMNESS', recipients: [] })
  },

  applyRandomness({ lobby, state, timestamp }, randomness) {
    if (lobby.phase !== 'WAITING_RANDOMNESS') return reject('No toss is awaited.')
    return awaitPlayer({ ...state, turn: BigInt(randomness) % 2n === 0n ? 0 : 1, since: timestamp })
  },

  applyMove(ctx, { actor, move }) {
    const seat = seatOf(ctx.state, actor)
    if (seat === undefined || movesOf(ctx, seat).length === 0) return reject(`It is not the turn of ${actor}.`)
    return play(ctx, seat, move)
  },

  applyLiveness(ctx, call) {
    const { lobby, config, state, timestamp } = ctx
    const [forced] = movesOf(ctx, state.turn)
    if (!forced || state.turn === null) return reject('The match is not in play.')
    if (call.action === 'RESIGN') {
      const quitter = seatOf(state, call.actor)
      return quitter === undefined ? reject(`${call.actor} has no seat.`) : resolve({ ...state, quitter })
    }
    if (!findDueWait(waits({ phase: lobby.phase, config, state }), call, timestamp)) return reject('Nothing is due.')
    return call.action === 'FORFEIT' ? resolve({ ...state, quitter: state.turn }) : play(ctx, state.turn, forced)
  },

  canCancel(ctx, { actor }) {
    const { cancelAt } = openings(ctx)
    const isOpenersRight = ctx.lobby.phase === 'WAITING_FOR_PLAYERS' && actor === ctx.lobby.opener
    return isOpenersRight || (cancelAt !== undefined && ctx.timestamp >= cancelAt)
  },

  quoteClaim({ lobby, state }, { claimId }) {
    const recipient = state.players.find((player) => player && padAddress(player) === claimId)
    const isDraw = lobby.phase === 'RESOLVED' && winnerOf(state) === undefined
    if (!isDraw || !recipient) return reject('Only the players of a draw have a claim.')
    const { distributable } = splitPot(lobby.pot, lobby.feeBps)
    return accept({
      recipient,
      amount: distributable / 2n + (seatOf(state, recipient) === 0 ? distributable % 2n : 0n),
    })
  },

  // For the keeper.

  waits,
  openings,

  // For clients, the API and the conformance suite.

  configure: ({ offering, stake, clockSeconds }) => ({ stake, turnSeconds: clockSeconds, undo: offering.undo }),
  offeringOf: (config) =>
    descriptor.offerings.find(({ undo, clocks }) => undo === config.undo && clocks.includes(config.turnSeconds))?.id,
  entryStake: ({ stake }) => stake,
  seats: ({ state }) => state.players,
  seatsToAct: (ctx) => [0, 1].filter((seat) => movesOf(ctx, seat).length > 0),
  legalMoves: (ctx, { seat }) => movesOf(ctx, seat),
  forcedMove: (ctx, seat) => movesOf(ctx, seat)[0],
  isUndo: ({ kind }) => kind === 'UNDO',

  view({ lobby, state: { players, board, turn, tentative } }) {
    const isInPlay = lobby.phase === 'WAITING_PLAYER_ACTION'
    return isInPlay ? { players, board, turn, tentative } : { players, board, turn: null, tentative: null }
  },

  outcome({ lobby, state }) {
    if (lobby.phase !== 'RESOLVED') return undefined
    const reason = winnerOf(state) === undefined ? 'BOARD_FULL' : 'FOUR_IN_A_LINE'
    return { ranking: rankingOf(state), reason: state.quitter === null ? reason : 'QUIT' }
  },
}
