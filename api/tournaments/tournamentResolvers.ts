import { nicknameOf } from '../../engine/index.js'
import type { Context } from '../createContext.js'
import type { Resolvers } from '../generated/resolvers.js'
import { createPager } from '../paging/createPager.js'
import { rootConnection } from '../paging/rootConnection.js'
import { perRequest } from '../perRequest.js'
import { createPlayerPager, type PlayerPager } from '../players/createPlayerPager.js'
import { inFinalBlock } from '../viewer/finality.js'
import { prizesOf, standingsOf } from './bracket.js'
import type { Tournament } from './sources.js'
import { joinedTournaments, listTournaments, tournamentDivergences } from './tournamentLists.js'
import { tournamentLoaders } from './tournamentLoaders.js'

const pagers = perRequest(({ db }) => ({
  divergences: createPager(db, tournamentDivergences, { name: 'tournament', column: 'tournamentId' }),
  /** One for each filter and order that the request has. */
  joined: new Map<string, PlayerPager<Tournament>>(),
}))

const namedTournament = (
  row: { tournamentId?: bigint | null },
  _args: unknown,
  context: Context,
): Promise<Tournament | null> => tournamentLoaders(context).tournament(row.tournamentId ?? null)

export const tournamentResolvers: Resolvers = {
  Query: {
    tournament: (_root, { id }, context) => tournamentLoaders(context).tournament(id),
    tournaments: (_root, args, { db }) =>
      rootConnection(db, listTournaments(args.where ?? {}, args.orderBy ?? 'ID_DESC'), args),
  },

  Player: {
    tournaments({ address }, args, context) {
      const [filter, order] = [args.where ?? {}, args.orderBy ?? 'ID_DESC']
      const key = JSON.stringify([filter, order])
      const { joined } = pagers(context)
      const pager = joined.get(key) ?? createPlayerPager(context.db, joinedTournaments(filter, order))
      joined.set(key, pager)
      return pager(address, args)
    },
  },

  Tournament: {
    game: ({ game }) => ({ address: game }),
    token: ({ token }) => ({ address: token }),
    terms: (tournament) => tournament,
    winnerNickname: ({ winner }) => winner && nicknameOf(winner),
    roundCount: ({ drawLobbyId, playerCount }) => (drawLobbyId === null ? null : Math.ceil(Math.log2(playerCount))),
    drawLobby: ({ drawLobbyId }, _args, { loaders }) => (drawLobbyId === null ? null : loaders.lobby.load(drawLobbyId)),
    entrants: ({ id }, _args, context) => tournamentLoaders(context).entrants(id),
    standings: async ({ id }, _args, context) => standingsOf(await tournamentLoaders(context).entrants(id)),
    prizes: async (tournament, _args, context) =>
      prizesOf(tournament, await tournamentLoaders(context).entrants(tournament.id)),
    divergences: ({ id }, args, context) => pagers(context).divergences(id, args),
    viewer: (tournament, { address }) => ({ tournament, address }),
    final: inFinalBlock,

    async rounds({ id, round }, _args, context) {
      const all = await tournamentLoaders(context).matches(id)
      const numbers = Array.from({ length: round }, (_, index) => index + 1)
      return numbers.map((number) => ({ number, matches: all.filter((match) => match.round === number) }))
    },

    async replay({ id, position }, _args, context) {
      const verdict = await tournamentLoaders(context).verdict(id)
      // Later events cannot undo a divergence, but any other verdict has to cover them all.
      const stands = verdict && (verdict.status === 'DIVERGED' || verdict.position >= position)
      return { status: stands ? verdict.status : 'PENDING' }
    },
  },

  Duty: { tournament: namedTournament },
  ReplayDivergence: { tournament: namedTournament },
}
