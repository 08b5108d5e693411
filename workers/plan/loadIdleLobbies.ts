import { sql } from 'kysely'
import { zeroAddress } from 'viem'
import type { Db } from '../../db/connect.js'
import { findEngine, type GameEngine, type LobbyHeader, type Openings } from '../../engine/index.js'
import type { KeeperPolicy } from '../duty.js'
import { askOpenings, withUsualTimeouts } from './actionsForOpenings.js'
import { type Policies, policyOf } from './policyOf.js'

/** A live lobby that no wait will move on. */
export type IdleLobby = {
  lobby: LobbyHeader
  policy: KeeperPolicy
  openings: Openings
  /** The first time at which its engine says that anyone may start or cancel it. */
  promisedAt: bigint | undefined
  /** Its open request for randomness, if it has a provider that we know. */
  requestId: bigint | null
  hasLiveness: boolean | null
  /** Why its game's answer about its waits was of no use. */
  problem: string | null
}

export type IdleLobbyLoader = Policies & { db: Db; engines: readonly GameEngine[] }

/** A match whose game has been asked, and names no deadline: only its cancel could free the pot. */
const hasNoDeadline = sql<boolean>`phase in ('IN_PROGRESS', 'WAITING_PLAYER_ACTION') and pot > 0 and not pending
  and not exists (
    select from waits where lobby_id = lobbies.id and (due_at is not null or (actor is not null and forfeit_at is not null)))`

export async function loadIdleLobbies(loader: IdleLobbyLoader): Promise<IdleLobby[]> {
  const rows = await loader.db
    .selectFrom('lobbies')
    .innerJoin('observations', 'observations.lobbyId', 'lobbies.id')
    .leftJoin('games', 'games.address', 'lobbies.game')
    .leftJoin('randomnessRequests as request', (join) =>
      join.onRef('request.lobbyId', '=', 'lobbies.id').onRef('request.step', '=', 'lobbies.step'),
    )
    .selectAll('lobbies')
    .select(['rulesId', 'rulesVersion', 'hasLiveness', 'requestId', 'pending', 'problem', 'calledState'])
    .where((where) =>
      where.or([
        where('phase', '=', 'WAITING_RANDOMNESS'),
        where('phase', '=', 'WAITING_FOR_PLAYERS').and('participantCount', '>', 0),
        hasNoDeadline,
      ]),
    )
    .execute()

  return rows.map(({ rulesId, rulesVersion, hasLiveness, requestId, pending, problem, calledState, ...header }) => {
    const game = { address: header.game, rulesId, rulesVersion }
    const lobby = calledState && !pending ? { ...header, gameState: calledState } : header
    const asked = askOpenings(lobby, findEngine(loader.engines, game))
    const [promisedAt] = Object.values(asked).sort((a, b) => (a < b ? -1 : 1))
    return {
      lobby,
      policy: policyOf(loader, game),
      openings: withUsualTimeouts(lobby, asked),
      promisedAt,
      requestId: lobby.provider === zeroAddress ? null : requestId,
      hasLiveness,
      problem,
    }
  })
}
