import type { Address } from 'viem'
import { nicknameOf } from '../../engine/index.js'
import type { Resolvers } from '../generated/resolvers.js'
import { createPager } from '../paging/createPager.js'
import { perRequest } from '../perRequest.js'
import { createPlayerPager } from '../players/createPlayerPager.js'
import { inFinalBlock } from '../viewer/finality.js'
import { ownTournament } from './bracketResolvers.js'
import { pageProfiles } from './pageProfiles.js'
import { profilesAddressOf } from './profilesAddressOf.js'
import { playerProfiles, profileHistory } from './tournamentLists.js'
import { tournamentLoaders } from './tournamentLoaders.js'

const pagers = perRequest(({ db }) => ({
  profiles: createPlayerPager(db, playerProfiles),
  history: createPager(db, profileHistory, { name: 'profile', column: 'profileId' }),
}))

const tournamentsPlayed = ({ tournaments }: { tournaments: number }): number => tournaments

export const profileResolvers: Resolvers = {
  Query: {
    profile: (_root, { id }, context) => tournamentLoaders(context).profile(id),
    profiles: (_root, args, { db }) => pageProfiles(db, args.game ?? null, args.orderBy ?? 'WINS', args),
  },
  Status: { profiles: ({ tournaments }) => (tournaments ? profilesAddressOf(tournaments) : null) },
  Player: { profiles: ({ address }, args, context) => pagers(context).profiles(address, args) },

  Profile: {
    address: ({ player }) => player,
    nickname: ({ player }) => nicknameOf(player),
    player: ({ player }) => ({ address: player }),
    game: ({ game }) => ({ address: game }),
    tournamentsPlayed,
    holder: async ({ player, heldBy }, _args, { syncStatus }) =>
      heldBy === null ? player : ((await syncStatus())?.tournaments as Address),
    heldBy: ({ heldBy }, _args, context) => tournamentLoaders(context).tournament(heldBy),
    history: ({ id }, args, context) => pagers(context).history(id, args),
    final: inFinalBlock,
  },

  ProfileChange: {
    tournament: ownTournament,
    tournamentsPlayed,
    lobby: ({ lobbyId }, _args, { loaders }) => (lobbyId === null ? null : loaders.lobby.load(lobbyId)),
    final: inFinalBlock,
  },
}
