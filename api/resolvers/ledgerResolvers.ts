import { ofConfig } from '../engines/askAboutLobby.js'
import { shapes } from '../engines/shapes.js'
import type { Resolvers } from '../generated/resolvers.js'
import { inFinalBlock, isFinalBlock, isFinalPosition } from '../viewer/finality.js'

/** The rows of a lobby's lists, and its settlement. */
export const ledgerResolvers: Resolvers = {
  Contribution: { final: inFinalBlock },
  Position: { final: inFinalBlock },
  Claim: { final: inFinalBlock },
  Refund: { final: inFinalBlock },
  Participant: {
    player: ({ address }) => ({ address }),
    final: ({ position }, _args, context) => isFinalPosition(position, context),
  },
  RandomnessRequest: {
    final: ({ blockNumber, answeredBlock }, _args, context) => isFinalBlock(answeredBlock ?? blockNumber, context),
  },
  Step: {
    final: inFinalBlock,
    async move({ lobbyId, kind, livenessAction, data }, _args, context) {
      const lobby = kind === 'ACTION' && !livenessAction && (await context.loaders.lobby.load(lobbyId))
      return lobby ? ofConfig(lobby, context, shapes.json, (engine) => engine.codecs.move.decode(data)) : null
    },
  },
  Settlement: {
    final: inFinalBlock,
    async feeShares(row, _args, { syncStatus }) {
      if ((await syncStatus())?.gaps.includes('feeShares')) return []
      return [
        { role: 'DEVELOPER', party: row.developer, amount: row.developerFee },
        { role: 'RESERVE', party: row.reserve, amount: row.reserveFee },
        { role: 'OPERATOR', party: row.operator, amount: row.operatorFee },
        { role: 'TEAM', party: row.team, amount: row.teamFee },
      ]
    },
  },
}
