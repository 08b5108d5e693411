import type { Address } from 'viem'
import type { ProfileRecord, TournamentHeader, TournamentRows, TournamentTerms } from '../../engine/index.js'

/** All that both the read models and the contract's views can say of a tournament. The two must be equal. */
export type TournamentPicture = Pick<
  TournamentHeader,
  'round' | 'progressAt' | 'drawLobbyId' | 'playerCount' | 'pool' | 'held' | 'escrowed' | 'winner'
> & {
  terms: TournamentTerms
  status: string | undefined
  entrants: {
    player: Address
    profileId: bigint
    seed: number | null
    outInRound: number | null
    wasAbsent: boolean
    place: number | null
    isPaid: boolean
    owed: bigint
    isHome: boolean
  }[]
  matches: {
    round: number
    index: number
    first: Address | null
    second: Address | null
    attempts: number
    lobbyId: bigint | null
    /** Of its last lobby. */
    openedAt: bigint | null
    isDecided: boolean
    advancing: Address | null
  }[]
}

export type ProfilePicture = ProfileRecord & { player: Address; game: Address; owner: Address }

export function pictureOfRows(rows: Omit<TournamentRows, 'profileChanges'>): TournamentPicture {
  const { header, entrants, matches, lobbies } = rows
  const { game, token, entryFee, matchStake, size, minPlayers, closesAt, showUpSeconds, matchSeconds } = header
  const { prizeBps, config, status, round, progressAt, drawLobbyId, playerCount, pool, held, escrowed, winner } = header
  const clocks = { closesAt, showUpSeconds, matchSeconds }
  return {
    terms: { game, token, entryFee, matchStake, size, minPlayers, ...clocks, prizeBps, config },
    ...{ status, round, progressAt, drawLobbyId, playerCount, pool, held, escrowed, winner },
    entrants: entrants.map(({ player, profileId, seed, outInRound, wasAbsent, place, award, paidTo, isHome }) => ({
      ...{ player, profileId, seed, outInRound, wasAbsent, place, isHome },
      isPaid: paidTo !== null,
      owed: paidTo === null ? award : 0n,
    })),
    matches: matches.map(({ round, index, first, second, attempts, lobbyId, isDecided, advancing }) => ({
      ...{ round, index, first, second, attempts, lobbyId, isDecided, advancing },
      openedAt: lobbies.findLast((lobby) => lobby.round === round && lobby.index === index)?.openedAt ?? null,
    })),
  }
}
