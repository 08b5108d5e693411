import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { findEngine, type GameEngine } from '../../engine/index.js'
import type { Duty, KeeperPolicy } from '../duty.js'
import { actionsForOpenings, openingsOf } from './actionsForOpenings.js'
import { type ChainTime, moveDuty } from './moveDuty.js'

export type OpeningPlanner = { db: Db; engines: readonly GameEngine[]; policy: KeeperPolicy }

/** A match whose game has been asked, and names no deadline: only its cancel could free the pot. */
const hasNoDeadline = sql<boolean>`phase in ('IN_PROGRESS', 'WAITING_PLAYER_ACTION') and pot > 0
  and exists (select from observations where lobby_id = lobbies.id and not pending)
  and not exists (select from waits where lobby_id = lobbies.id and least(due_at, forfeit_at) is not null)`

/** Plans starts, randomness and cancels. */
export async function planOpenings({ db, engines, policy }: OpeningPlanner, time: ChainTime): Promise<Duty[]> {
  const lobbies = await db
    .selectFrom('lobbies')
    .leftJoin('games', 'games.address', 'lobbies.game')
    .leftJoin('randomnessRequests as request', (join) =>
      join.onRef('request.lobbyId', '=', 'lobbies.id').onRef('request.step', '=', 'lobbies.step'),
    )
    .selectAll('lobbies')
    .select(['rulesId', 'rulesVersion', 'requestId'])
    .where((where) =>
      where.or([
        where('phase', '=', 'WAITING_RANDOMNESS'),
        where('phase', '=', 'WAITING_FOR_PLAYERS').and('participantCount', '>', 0),
        hasNoDeadline,
      ]),
    )
    .execute()

  return lobbies.flatMap(({ rulesId, rulesVersion, requestId, ...lobby }) => {
    const openings = openingsOf(lobby, findEngine(engines, { rulesId, rulesVersion }))
    const stalled = { lobby, openings, requestId, startDelaySeconds: policy.startDelaySeconds }
    return moveDuty(lobby, time, (now) => actionsForOpenings(stalled, now))
  })
}
