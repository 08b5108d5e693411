import { developmentKeyHash } from '../../engine/generated/developmentKeyHash.js'
import { engineOf } from '../engines/engineOf.js'
import type { Resolvers } from '../generated/resolvers.js'
import { scalars } from '../scalars.js'
import { unixSeconds } from '../unixSeconds.js'
import { inFinalBlock, isFinalPosition } from '../viewer/finality.js'
import { transactionResolvers } from '../viewer/transactionResolvers.js'
import { viewerResolvers } from '../viewer/viewerResolvers.js'
import { catalogueResolvers } from './catalogueResolvers.js'
import { dealResolvers, lobbyDealResolvers } from './dealResolvers.js'
import { decodedResolvers } from './decodedResolvers.js'
import { keeperResolvers } from './keeperResolvers.js'
import { ledgerResolvers } from './ledgerResolvers.js'
import { lobbyListResolvers } from './lobbyListResolvers.js'
import { lobbyResolvers } from './lobbyResolvers.js'
import { queryResolvers } from './queryResolvers.js'
import { lobbyRunResolvers, runResolvers } from './runResolvers.js'

/** A field that is not here is the column of the same name. */
export const resolvers: Resolvers = {
  ...scalars,
  Query: queryResolvers,
  ...catalogueResolvers,
  ...keeperResolvers,
  ...ledgerResolvers,
  Viewer: viewerResolvers,
  Transaction: transactionResolvers,
  Lobby: { ...lobbyResolvers, ...lobbyListResolvers, ...decodedResolvers, ...lobbyRunResolvers, ...lobbyDealResolvers },
  Deal: dealResolvers,
  Run: runResolvers,
  RunEvent: { final: ({ position }, _args, context) => isFinalPosition(position, context) },
  ReplayDivergence: {
    resolvedAt: ({ resolvedAt }) => resolvedAt && unixSeconds(resolvedAt),
    lobby: ({ lobbyId }, _args, { loaders }) => loaders.lobby.load(lobbyId),
    final: inFinalBlock,
  },
  Game: {
    allowed: async ({ address }, _args, { loaders }) => (await loaders.game.load(address)).allowed,
    rulesId: async ({ address }, _args, { loaders }) => (await loaders.game.load(address)).rulesId,
    rulesVersion: async ({ address }, _args, { loaders }) => (await loaders.game.load(address)).rulesVersion,
    hasLiveness: async ({ address }, _args, { loaders }) => (await loaders.game.load(address)).hasLiveness,
    hasTranscripts: async ({ address }, _args, { loaders }) => (await loaders.game.load(address)).hasTranscripts,
    async developmentKey({ address }, _args, { loaders }) {
      const { deckKeyHash } = await loaders.game.load(address)
      return deckKeyHash === null ? null : deckKeyHash === developmentKeyHash
    },
    engine: async ({ address }, _args, context) => (await engineOf(address, context)) ?? null,
    final: async ({ address }, _args, context) =>
      isFinalPosition((await context.loaders.game.load(address)).listedAt, context),
  },
  Token: {
    allowed: async ({ address }, _args, { loaders }) => (await loaders.token.load(address)).allowed,
    symbol: async ({ address }, _args, { loaders }) => (await loaders.token.load(address)).symbol,
    decimals: async ({ address }, _args, { loaders }) => (await loaders.token.load(address)).decimals,
    final: async ({ address }, _args, context) =>
      isFinalPosition((await context.loaders.token.load(address)).listedAt, context),
  },
}
