import type { Address } from 'viem'
import { type LobbyHeader, nicknameOf } from '../../engine/index.js'
import type { Context } from '../createContext.js'
import type { Resolvers } from '../generated/resolvers.js'
import { inFinalBlock } from '../viewer/finality.js'
import { isAttemptAt, statusOf } from './bracket.js'
import type { Profile, Tournament, TournamentEntrant, TournamentLobby, TournamentMatch } from './sources.js'
import { tournamentLoaders } from './tournamentLoaders.js'

export async function entrantOf(
  id: bigint,
  address: Address | null,
  context: Context,
): Promise<TournamentEntrant | null> {
  if (!address) return null
  return (await tournamentLoaders(context).entrants(id)).find(({ player }) => player === address) ?? null
}

async function attemptsAt(match: TournamentMatch, context: Context): Promise<TournamentLobby[]> {
  return (await tournamentLoaders(context).attempts(match.tournamentId)).filter((lobby) => isAttemptAt(match, lobby))
}

/** For a row that is written with its tournament's, so that a snapshot has both or neither. */
export const ownTournament = async (
  row: { tournamentId: bigint },
  _args: unknown,
  context: Context,
): Promise<Tournament> => (await tournamentLoaders(context).tournament(row.tournamentId)) as Tournament

export const bracketResolvers: Resolvers = {
  Lobby: {
    async tournamentMatch({ id, inviteOnly }, _args, context) {
      const { attemptIn, matches } = tournamentLoaders(context)
      const attempt = inviteOnly ? await attemptIn(id) : null
      return attempt && ((await matches(attempt.tournamentId)).find((match) => isAttemptAt(match, attempt)) ?? null)
    },
  },

  TournamentEntrant: {
    address: ({ player }) => player,
    nickname: ({ player }) => nicknameOf(player),
    player: ({ player }) => ({ address: player }),
    profile: async ({ profileId }, _args, context) => (await tournamentLoaders(context).profile(profileId)) as Profile,
    final: inFinalBlock,
  },

  TournamentMatch: {
    tournament: ownTournament,
    first: ({ tournamentId, first }, _args, context) => entrantOf(tournamentId, first, context),
    second: ({ tournamentId, second }, _args, context) => entrantOf(tournamentId, second, context),
    advancing: ({ tournamentId, advancing }, _args, context) => entrantOf(tournamentId, advancing, context),
    isBye: ({ first, second }) => (first === null) !== (second === null),
    lobbies: (match, _args, context) => attemptsAt(match, context),
    final: inFinalBlock,
    async status(match, args, context) {
      const [{ status }, attempts] = await Promise.all([
        ownTournament(match, args, context),
        attemptsAt(match, context),
      ])
      return status === 'CALLED_OFF' && !match.isDecided ? 'CALLED_OFF' : statusOf(match, attempts.at(-1))
    },
  },

  TournamentLobby: {
    lobby: async ({ lobbyId }, _args, { loaders }) => (await loaders.lobby.load(lobbyId)) as LobbyHeader,
    final: inFinalBlock,
  },
}
