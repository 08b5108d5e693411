import type { Db } from '../../db/connect.js'
import { findEngine, type GameEngine } from '../../engine/index.js'
import type { Duty, KeeperPolicy } from '../duty.js'
import { actionsForOpenings, openingsOf } from './actionsForOpenings.js'
import { type ChainTime, moveDuty } from './moveDuty.js'

export type OpeningPlanner = { db: Db; engines: readonly GameEngine[]; policy: KeeperPolicy }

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
      ]),
    )
    .execute()

  return lobbies.flatMap(({ rulesId, rulesVersion, requestId, ...lobby }) => {
    const openings = openingsOf(lobby, findEngine(engines, { rulesId, rulesVersion }))
    const stalled = { lobby, openings, requestId, startDelaySeconds: policy.startDelaySeconds }
    return moveDuty(lobby, time, (now) => actionsForOpenings(stalled, now))
  })
}
