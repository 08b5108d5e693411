import { sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from '../../db/connect.js'
import type { GameIdentity } from '../duty.js'
import { type Policies, policyOf } from '../policy/policyOf.js'
import { whySmallPool } from '../policy/whyLeft.js'
import { bothCame } from './loadTournaments.js'

/** What ties a lobby to a tournament that the policy serves. */
export type TournamentTie = {
  tournamentId: bigint
  /** Until when its match is worth starting. Unset unless both players came in time and its result is awaited. */
  startBy: bigint | undefined
  /** The keeper is to record its result, and a cancel before that would rob a player of a walkover. */
  awaitsResult: boolean
}

type Row = GameIdentity & {
  lobbyId: bigint
  tournamentId: bigint
  token: Address
  pool: bigint
  endBy: bigint | null
  bothCame: boolean
  isAwaited: boolean
}

/** The ties of those of these lobbies that are a match or a draw. */
export async function loadTournamentTies(
  loader: Policies & { db: Db },
  lobbyIds: readonly bigint[],
): Promise<Map<bigint, TournamentTie>> {
  const { rows } = await sql<Row>`
    select lobby_id, tournament_id, end_by, both_came, is_pending and status = 'PLAYING' as is_awaited,
      token, pool, game as address, rules_id, rules_version
    from (
      select lobby_id, tournament_id, end_by, ${bothCame} as both_came, result = 'PENDING' as is_pending
      from tournament_lobbies where lobby_id = any(${lobbyIds}::bigint[])
      union all
      select draw_lobby_id, id, null, false, false from tournaments where draw_lobby_id = any(${lobbyIds}::bigint[])
    ) as tie join tournaments on tournaments.id = tournament_id left join games on games.address = game`.execute(
    loader.db,
  )
  const ties = new Map<bigint, TournamentTie>()
  for (const { lobbyId, tournamentId, endBy, isAwaited, ...row } of rows) {
    const policy = policyOf(loader, row)
    if (whySmallPool(policy, row)) continue
    const startBy = isAwaited && row.bothCame && endBy !== null ? endBy : undefined
    ties.set(lobbyId, { tournamentId, startBy, awaitsResult: isAwaited && policy.duties.includes('recordResult') })
  }
  return ties
}
