import type { Address } from 'viem'
import type { SeenTournament } from './readTournaments.js'

/** The next one is created as soon as the last has its players, so that there is always one to look forward to. */
export const needsAnother = (recent: readonly SeenTournament[]): boolean =>
  !recent.some(({ status }) => status === 'OPEN' || status === 'DRAWING')

const isBeforeItsFinal = ({ status, matchCount }: SeenTournament): boolean =>
  status === 'DRAWING' || (status === 'PLAYING' && matchCount > 1)

/**
 * Which of a game's bots join a tournament now. The last place, which starts it, stays free until those before it have
 * reached their finals. A bot whose profile is not yet home waits for it.
 */
export function decideEntries<Player extends { address: Address }>(
  tournament: SeenTournament,
  recent: readonly SeenTournament[],
  bots: readonly Player[],
  now: bigint,
): Player[] {
  if (tournament.status !== 'OPEN' || now >= tournament.closesAt) return []
  const away = recent.flatMap(({ entrants }) => entrants.filter(({ isHome }) => !isHome).map(({ player }) => player))
  const places = tournament.size - tournament.entrants.length - Number(recent.some(isBeforeItsFinal))
  return bots.filter(({ address }) => !away.includes(address)).slice(0, Math.max(places, 0))
}
