import type { Address, Hex } from 'viem'
import {
  findCreatedBy,
  readLogTail,
  readTournament,
  readTournamentCount,
  type SeenTournament,
  type TournamentChain,
} from './readTournaments.js'

/** More than are ever live, or still hold a profile, at once. */
const RECENT = 5

/**
 * Reads an account's latest tournaments, the oldest first. While nothing happens that costs one call, and gives the
 * same array again.
 */
export function followTournaments(chain: TournamentChain, creator: Address): () => Promise<readonly SeenTournament[]> {
  let last: { tail: Hex; count: bigint; recent: SeenTournament[] } | undefined

  return async () => {
    // The tail is read first, so whatever happens during the rest is noticed the next time.
    const tail = await readLogTail(chain)
    if (last?.tail === tail) return last.recent
    const count = await readTournamentCount(chain)
    const ids = last?.count === count ? last.recent.map(({ id }) => id) : await findCreatedBy(chain, creator)
    last = { tail, count, recent: await Promise.all(ids.slice(-RECENT).map((id) => readTournament(chain, id))) }
    return last.recent
  }
}
