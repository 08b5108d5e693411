import type { Resolvers } from '../generated/resolvers.js'
import { scalars } from '../scalars.js'
import { connectionResolvers } from './connectionResolvers.js'
import { lobbyResolvers } from './lobbyResolvers.js'
import { queryResolvers } from './queryResolvers.js'

/** A field that is not here is the column of the same name. */
export const resolvers: Resolvers = {
  ...scalars,
  Query: queryResolvers,
  Lobby: lobbyResolvers,
  Game: {
    allowed: async ({ address }, _args, { loaders }) => (await loaders.game.load(address)).allowed,
    rulesId: async ({ address }, _args, { loaders }) => (await loaders.game.load(address)).rulesId,
    rulesVersion: async ({ address }, _args, { loaders }) => (await loaders.game.load(address)).rulesVersion,
    hasLiveness: async ({ address }, _args, { loaders }) => (await loaders.game.load(address)).hasLiveness,
  },
  Token: {
    allowed: async ({ address }, _args, { loaders }) => (await loaders.token.load(address)).allowed,
    symbol: async ({ address }, _args, { loaders }) => (await loaders.token.load(address)).symbol,
    decimals: async ({ address }, _args, { loaders }) => (await loaders.token.load(address)).decimals,
  },
  LobbyConnection: connectionResolvers,
  GameConnection: connectionResolvers,
  TokenConnection: connectionResolvers,
  ParticipantConnection: connectionResolvers,
  ContributionConnection: connectionResolvers,
  StepConnection: connectionResolvers,
  RandomnessRequestConnection: connectionResolvers,
  ClaimConnection: connectionResolvers,
  ClaimQuoteConnection: connectionResolvers,
  RefundConnection: connectionResolvers,
  ReplayDivergenceConnection: connectionResolvers,
}
