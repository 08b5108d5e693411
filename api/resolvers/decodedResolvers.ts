import { type GameEngine, isLive, type Openings } from '../../engine/index.js'
import { checkSeat } from '../checkSeat.js'
import type { Context } from '../createContext.js'
import { type Match, ofConfig, ofMatch } from '../engines/askAboutLobby.js'
import { engineOf } from '../engines/engineOf.js'
import { listLegalMoves } from '../engines/listLegalMoves.js'
import { shapes } from '../engines/shapes.js'
import type { LobbyResolvers } from '../generated/resolvers.js'
import type { Lobby } from '../viewer/sources.js'

/** One query may span games with different seats, so a seat that a lobby lacks is no error. */
export function hasSeat(engine: GameEngine, match: Match, seat: number | null): boolean {
  checkSeat(seat)
  return seat === null || seat < engine.seats(match).length
}

function opening(name: keyof Openings, lobby: Lobby, context: Context): Promise<bigint | null> | null {
  return isLive(lobby.phase)
    ? ofMatch(lobby, context, shapes.time, (engine, match) => engine.openings?.(match)[name])
    : null
}

const inPlay = { withTranscripts: true }

/** The fields of a lobby that its engine answers. */
export const decodedResolvers: LobbyResolvers = {
  decodedConfig: (lobby, _args, context) => ofConfig(lobby, context, shapes.json, (_engine, config) => config),
  entryStake: (lobby, _args, context) =>
    ofConfig(lobby, context, shapes.stake, (engine, config) => engine.entryStake(config)),
  async offering(lobby, _args, context) {
    const id = await ofConfig(lobby, context, shapes.offeringId, (engine, config) => engine.offeringOf(config))
    return (await engineOf(lobby.game, context))?.descriptor.offerings.find((one) => one.id === id) ?? null
  },

  decodedState: (lobby, _args, context) => ofMatch(lobby, context, shapes.json, (_engine, { state }) => state),
  seats: (lobby, _args, context) => ofMatch(lobby, context, shapes.seats, (engine, match) => engine.seats(match)),
  seatsToAct: (lobby, _args, context) =>
    ofMatch(lobby, context, shapes.seatsToAct, (engine, match) => engine.seatsToAct(match), inPlay),
  view: (lobby, { seat = null }, context) =>
    ofMatch(
      lobby,
      context,
      shapes.json,
      (engine, match) => (hasSeat(engine, match, seat) ? engine.view(match, { seat }) : null),
      inPlay,
    ),
  legalMoves: (lobby, { seat = null }, context) =>
    ofMatch(
      lobby,
      context,
      shapes.legalMoves,
      (engine, match) => (hasSeat(engine, match, seat) ? listLegalMoves(engine, match, seat) : []),
      inPlay,
    ),
  startableAt: (lobby, _args, context) => opening('startAt', lobby, context),
  cancellableAt: (lobby, _args, context) => opening('cancelAt', lobby, context),
  outcome: (lobby, _args, context) => ofMatch(lobby, context, shapes.outcome, (engine, match) => engine.outcome(match)),
}
