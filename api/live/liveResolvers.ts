import type { GraphQLResolveInfo } from 'graphql'
import type { Context } from '../createContext.js'
import type { Resolvers, SubscriptionLobbiesArgs } from '../generated/resolvers.js'
import type { Connection } from '../paging/createConnection.js'
import type { Tournament } from '../tournaments/sources.js'
import type { Lobby } from '../viewer/sources.js'
import type { Update } from './sources.js'

/** Each subscription shows what the query of its name does. */
async function query<Result>(name: string, args: object, context: Context, info: GraphQLResolveInfo): Promise<Result> {
  return info.schema.getQueryType()?.getFields()[name]?.resolve?.(undefined, args, context, info) as Result
}

const subscription = {
  lobby: (update: Update, { id }: { id: bigint }) => ({ ...update, id }),
  lobbies: (update: Update, { where, orderBy, first }: SubscriptionLobbiesArgs) => ({
    ...update,
    // Given a null, the query would fall back on its own defaults.
    page: { where, orderBy: orderBy ?? 'ID_DESC', first: first ?? 20 },
  }),
  player: (update: Update, { address }: { address: string }) => ({ ...update, address }),
  tournament: (update: Update, { id }: { id: bigint }) => ({ ...update, id }),
  replayDivergences: (update: Update) => update,
  transaction: (_: Update, args: object, context: Context, info: GraphQLResolveInfo) =>
    query('transaction', args, context, info),
  status: (_: Update, args: object, context: Context, info: GraphQLResolveInfo) => query('status', args, context, info),
}

export const liveResolvers: Resolvers = {
  // A feed executes the operation once for all its subscribers, so no field has the `subscribe` that the types ask for.
  Subscription: Object(subscription),
  LobbyUpdate: { lobby: ({ id }, _args, context, info) => query<Lobby | null>('lobby', { id }, context, info) },
  TournamentUpdate: {
    tournament: ({ id }, _args, context, info) => query<Tournament | null>('tournament', { id }, context, info),
  },
  PlayerUpdate: { player: ({ address }) => ({ address }) },
  LobbiesUpdate: {
    async lobbies({ page, shown }, _args, context, info) {
      const lobbies = await query<Connection<Lobby>>('lobbies', page, context, info)
      for (const { id } of (await lobbies.page()).rows) shown.add(id)
      return lobbies
    },
  },
}
