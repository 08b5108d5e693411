import type { Address, Hex } from 'viem'
import { type LobbyHeader, nicknameOf } from '../../engine/index.js'
import type { Context } from '../createContext.js'
import type { Resolvers } from '../generated/resolvers.js'
import type { HubCalls } from '../hubCalls.js'
import { rootConnection } from '../paging/rootConnection.js'
import { perRequest } from '../perRequest.js'
import { isFinalBlock } from '../viewer/finality.js'
import { createPlayerPager, type PlayerPager } from './createPlayerPager.js'
import { listDailyTotals } from './listDailyTotals.js'
import { pageLeaderboard } from './pageLeaderboard.js'
import { checkTime } from './periods.js'
import * as lists from './playerLists.js'
import type { Collectable } from './sources.js'
import { viewerCollectables } from './viewerCollectables.js'

const pagers = perRequest(({ db }) => ({
  totals: createPlayerPager(db, lists.totals),
  collectables: createPlayerPager(db, lists.collectables),
  waitingLobbies: createPlayerPager(db, lists.waitingLobbies),
  /** One for each filter and order that the request has. */
  lobbies: new Map<string, PlayerPager<LobbyHeader>>(),
}))

function pagersFor(address: Address, context: Context): ReturnType<typeof pagers> {
  context.notePlayer(address)
  return pagers(context)
}

function callData(calls: HubCalls, { kind, lobbyId, claimId, recipient }: Collectable): Hex | undefined {
  if (kind === 'CLAIM') return calls.claim?.(lobbyId, claimId)
  return kind === 'PAYOUT' ? calls.payout?.(lobbyId) : calls.refund?.(lobbyId, recipient)
}

const nickname = ({ address }: { address: Address }): string => nicknameOf(address)
const token = (row: { token: Address }): { address: Address } => ({ address: row.token })

export const playerResolvers: Resolvers = {
  Query: {
    player: (_root, { address }) => ({ address }),
    async leaderboard(_root, args, { db, syncStatus }) {
      const period = args.period ?? 'ALL_TIME'
      const given = typeof args.at === 'bigint' ? checkTime('at', args.at) : undefined
      const at = period === 'ALL_TIME' ? 0n : (given ?? (await syncStatus())?.chainTime ?? 0n)
      const board = { token: args.token, game: args.game ?? undefined, period, at, order: args.orderBy ?? 'NET' }
      return pageLeaderboard(db, board, args)
    },
    dailyTotals: (_root, args, { db }) => rootConnection(db, listDailyTotals(args), args),
  },

  Player: {
    nickname,
    totals: ({ address }, args, context) => pagersFor(address, context).totals(address, args),
    collectables: ({ address }, args, context) => pagersFor(address, context).collectables(address, args),
    waitingLobbies: ({ address }, args, context) => pagersFor(address, context).waitingLobbies(address, args),
    lobbies({ address }, args, context) {
      const [filter, order] = [args.where ?? {}, args.orderBy ?? 'ID_DESC']
      const key = JSON.stringify([filter, order], (_key, value) => (typeof value === 'bigint' ? String(value) : value))
      const { lobbies } = pagersFor(address, context)
      const pager = lobbies.get(key) ?? createPlayerPager(context.db, lists.enteredLobbies(filter, order, context))
      lobbies.set(key, pager)
      return pager(address, args)
    },
  },

  Collectable: {
    token,
    claimId: ({ kind, claimId }) => (kind === 'CLAIM' ? claimId : null),
    lobby: async ({ lobby, lobbyId }, _args, { loaders }) =>
      lobby ?? ((await loaders.lobby.load(lobbyId)) as LobbyHeader),
    async call(collectable, _args, { calls, syncStatus }) {
      const [data, status] = [callData(calls, collectable), await syncStatus()]
      return data && status ? { to: status.hub, data } : null
    },
    final: ({ endBlock }, _args, context) => isFinalBlock(endBlock, context),
  },

  Viewer: { collectables: (viewer, _args, context) => viewerCollectables(viewer, context) },
  Participant: { nickname },
  PlayerTotal: { token },
  DailyTotal: { token },
  Standing: { player: ({ address }) => ({ address }) },
}
