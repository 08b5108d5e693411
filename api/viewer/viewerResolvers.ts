import { type GameEngine, isLive } from '../../engine/index.js'
import { type Match, ofConfig, ofMatch, unlessEngineFails } from '../engines/askAboutLobby.js'
import { listLegalMoves } from '../engines/listLegalMoves.js'
import { shapes } from '../engines/shapes.js'
import type { ViewerResolvers } from '../generated/resolvers.js'
import { canJoin } from './canJoin.js'
import { isFinalLobby } from './finality.js'
import { accountOf } from './loadAccounts.js'
import { settlementOf, waitsOf } from './lobbyState.js'
import type { Viewer } from './sources.js'

/** A game may give one account several seats. */
function seatsOf({ address }: Viewer, engine: GameEngine, match: Match): number[] {
  return engine.seats(match).flatMap((player, seat) => (player?.toLowerCase() === address ? seat : []))
}

const inPlay = { withTranscripts: true }

export const viewerResolvers: ViewerResolvers = {
  stake: async (viewer, _args, context) => (await accountOf(viewer, context)).stake,
  refunded: async (viewer, _args, context) => (await accountOf(viewer, context)).refunded,
  claimedIds: async (viewer, _args, context) => (await accountOf(viewer, context)).claimIds,
  final: ({ lobby }, _args, context) => isFinalLobby(lobby, context),
  canJoin: (viewer, _args, context) => canJoin(viewer, context),

  async refundable(viewer, _args, context) {
    if (viewer.lobby.phase !== 'CANCELLED') return 0n
    const { stake, refunded } = await accountOf(viewer, context)
    return refunded ? 0n : stake
  },

  async claimedAmount(viewer, _args, context) {
    const [settlement, { claimed }] = await Promise.all([
      settlementOf(viewer.lobby, context),
      accountOf(viewer, context),
    ])
    if (settlement?.winner !== viewer.address) return claimed
    // Paid at once or later, the one winner has whatever the hub no longer holds.
    return settlement.distributable - viewer.lobby.held
  },

  async joinCall(viewer, _args, context) {
    const { lobby } = viewer
    if (!context.calls.enter || !(await canJoin(viewer, context))) return null
    const stake = await ofConfig(lobby, context, shapes.stake, (engine, config) => engine.entryStake(config))
    const status = await context.syncStatus()
    return stake === null || !status ? null : { to: status.hub, data: context.calls.enter(lobby.id, stake) }
  },

  async seat(viewer, _args, context) {
    const ask = (engine: GameEngine, match: Match): number[] => seatsOf(viewer, engine, match)
    return (await ofMatch(viewer.lobby, context, shapes.seatsToAct, ask))?.[0] ?? null
  },

  async isTurn(viewer, _args, context) {
    if (!isLive(viewer.lobby.phase)) return false
    // The contract's word comes first. The engine fills in while that is pending, and for a game that has no waits.
    const waits = await unlessEngineFails(waitsOf(viewer.lobby, context))
    if (waits?.length) return waits.some(({ actor }) => actor === viewer.address && BigInt(actor) !== 0n)
    const ask = (engine: GameEngine, match: Match): boolean =>
      seatsOf(viewer, engine, match).some((seat) => engine.seatsToAct(match).includes(seat))
    return (await unlessEngineFails(ofMatch(viewer.lobby, context, shapes.flag, ask, inPlay))) ?? false
  },

  legalMoves(viewer, _args, context) {
    const ask = (engine: GameEngine, match: Match): unknown[] =>
      seatsOf(viewer, engine, match).flatMap((seat) => listLegalMoves(engine, match, seat))
    return ofMatch(viewer.lobby, context, shapes.legalMoves, ask, inPlay)
  },

  async legalEntries(viewer, _args, context) {
    const ask = (engine: GameEngine, match: Match): unknown[] =>
      seatsOf(viewer, engine, match).flatMap((seat) => engine.legalEntries?.(match, { seat }) ?? [])
    const { lobby } = viewer
    const [entries, status] = await Promise.all([
      ofMatch(lobby, context, shapes.legalEntries, ask, inPlay),
      context.syncStatus(),
    ])
    if (!entries || !status) return null
    return entries.map((entry) => {
      const data = context.calls.enterWith?.(lobby.id, entry.stake, entry.data)
      return { ...entry, call: data ? { to: status.hub, data } : null }
    })
  },
}
