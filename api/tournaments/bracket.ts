import type { TournamentMatchStatus } from '../generated/resolvers.js'
import type { Prize, Tournament, TournamentEntrant, TournamentLobby, TournamentMatch } from './sources.js'

// What follows from a tournament's rows.

const WHOLE_BPS = 10_000n
const STILL_IN = 255

/** Once it has finished, the amounts are those that the contract awarded. */
export function prizesOf({ status, pool, prizeBps }: Tournament, entrants: TournamentEntrant[]): Prize[] {
  const divided = status === 'CALLED_OFF' ? 0n : pool
  const share = (bps: number): bigint => (divided * BigInt(bps)) / WHOLE_BPS
  const dust = prizeBps.reduce((left, bps) => left - share(bps), divided)
  return prizeBps.map((bps, index) => {
    const entrant = entrants.find(({ place }) => place === index + 1) ?? null
    return { place: index + 1, bps, entrant, amount: entrant?.award ?? share(bps) + (index === 0 ? dust : 0n) }
  })
}

/** By the contract's places, and until there are any, by the rule that will give them. */
export function standingsOf(entrants: TournamentEntrant[]): TournamentEntrant[] {
  return entrants.toSorted(
    (a, b) =>
      (a.place ?? 0) - (b.place ?? 0) ||
      (b.outInRound ?? STILL_IN) - (a.outInRound ?? STILL_IN) ||
      Number(a.wasAbsent) - Number(b.wasAbsent) ||
      (a.seed ?? a.entry) - (b.seed ?? b.entry),
  )
}

export const isAttemptAt = (match: TournamentMatch, { round, index }: TournamentLobby): boolean =>
  match.round === round && match.index === index

/** `last` is its last lobby, if it has had one. */
export function statusOf(match: TournamentMatch, last: TournamentLobby | undefined): TournamentMatchStatus {
  if (!match.first || !match.second) return match.first || match.second ? 'BYE' : 'EMPTY'
  if (!match.isDecided) return match.lobbyId === null ? 'WAITING' : 'PLAYING'
  switch (last?.result) {
    case 'FIRST_WON':
    case 'SECOND_WON':
      return 'WON'
    case 'FIRST_ABSENT':
    case 'SECOND_ABSENT':
      return 'WALKOVER'
    case 'BOTH_ABSENT':
      return 'BOTH_ABSENT'
    default:
      return 'BETTER_SEED'
  }
}
