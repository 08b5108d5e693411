import { switchedOffBy } from '../../engine/index.js'
import type { QueryResolvers } from '../generated/resolvers.js'
import { listDivergences } from '../lists/listDivergences.js'
import { listDuties } from '../lists/listDuties.js'
import { listListed } from '../lists/listListed.js'
import { listLobbies } from '../lists/listLobbies.js'
import { listStuckTotals } from '../lists/listStuckTotals.js'
import { rootConnection } from '../paging/rootConnection.js'
import { loadPastLobby } from '../viewer/loadPastLobby.js'
import { loadTransaction } from '../viewer/transactionResolvers.js'

export const queryResolvers: QueryResolvers = {
  async status(_root, _args, { syncStatus }) {
    const status = await syncStatus()
    if (!status) return null
    return {
      ...status,
      ready: status.notReady === null,
      digest: status.gaps.includes('digest') ? null : status.digest,
      gaps: status.gaps.map((name) => ({ name, switchesOff: switchedOffBy[name] })),
    }
  },
  lobby: (_root, { id, atStep = null, atBlock = null }, context) =>
    atStep === null && atBlock === null
      ? context.loaders.lobby.load(id)
      : loadPastLobby(id, { atStep, atBlock }, context),
  transaction: (_root, { hash }, context) => loadTransaction(hash, context),
  lobbies: (_root, args, context) =>
    rootConnection(context.db, listLobbies(args.where ?? {}, args.orderBy ?? 'ID_ASC', context), args),
  replayDivergences: (_root, args, { db }) => rootConnection(db, listDivergences(args.where ?? {}), args),
  games: (_root, args, { db }) => rootConnection(db, listListed('GAME'), args),
  tokens: (_root, args, { db }) => rootConnection(db, listListed('TOKEN'), args),
  catalogue: (_root, _args, { catalogue }) =>
    catalogue.engines.filter(({ descriptor }) => descriptor.offerings.length > 0),
  keeper: async (_root, _args, { keeperStatus }) => (await keeperStatus()) ?? null,
  duties: (_root, args, { db }) => rootConnection(db, listDuties(args.where ?? {}), args),
  stuckTotals: (_root, args, { db }) => rootConnection(db, listStuckTotals(), args),
}
