import { engineOf } from '../engines/engineOf.js'
import type { Resolvers } from '../generated/resolvers.js'
import { scalars } from '../scalars.js'
import { unixSeconds } from '../unixSeconds.js'
import { catalogueResolvers } from './catalogueResolvers.js'
import { decodedResolvers } from './decodedResolvers.js'
import { keeperResolvers } from './keeperResolvers.js'
import { lobbyResolvers } from './lobbyResolvers.js'
import { queryResolvers } from './queryResolvers.js'
import { lobbyRunResolvers, runResolvers } from './runResolvers.js'

/** A field that is not here is the column of the same name. */
export const resolvers: Resolvers = {
  ...scalars,
  Query: queryResolvers,
  ...catalogueResolvers,
  ...keeperResolvers,
  Lobby: { ...lobbyResolvers, ...decodedResolvers, ...lobbyRunResolvers },
  Run: runResolvers,
  ReplayDivergence: { resolvedAt: ({ resolvedAt }) => resolvedAt && unixSeconds(resolvedAt) },
  Game: {
    allowed: async ({ address }, _args, { loaders }) => (await loaders.game.load(address)).allowed,
    rulesId: async ({ address }, _args, { loaders }) => (await loaders.game.load(address)).rulesId,
    rulesVersion: async ({ address }, _args, { loaders }) => (await loaders.game.load(address)).rulesVersion,
    hasLiveness: async ({ address }, _args, { loaders }) => (await loaders.game.load(address)).hasLiveness,
    hasTranscripts: async ({ address }, _args, { loaders }) => (await loaders.game.load(address)).hasTranscripts,
    engine: async ({ address }, _args, context) => (await engineOf(address, context)) ?? null,
  },
  Token: {
    allowed: async ({ address }, _args, { loaders }) => (await loaders.token.load(address)).allowed,
    symbol: async ({ address }, _args, { loaders }) => (await loaders.token.load(address)).symbol,
    decimals: async ({ address }, _args, { loaders }) => (await loaders.token.load(address)).decimals,
  },
}
