import { zeroAddress } from 'viem'
import type { Db } from '../../db/connect.js'
import { lobbiesIn } from '../../db/lobbySelection.js'
import { findEngine, type GameEngine, type LobbyHeader, type Openings, type Wait } from '../../engine/index.js'
import type { GameIdentity } from '../duty.js'
import type { KeeperPolicy } from '../policy/keeperPolicy.js'
import { type Policies, policyOf } from '../policy/policyOf.js'
import { loadTournamentTies, type TournamentTie } from '../tournaments/loadTournamentTies.js'
import { askOpenings } from './actionsForOpenings.js'

/** All that decides what is due in a live lobby. */
export type LiveLobby = {
  lobby: LobbyHeader
  game: GameIdentity
  policy: KeeperPolicy
  /** `undefined` until its game has been asked about this state. */
  waits: Wait[] | undefined
  /** When its engine says that anyone may start or cancel it. */
  promised: Openings
  /** Its open request for randomness, if it has a provider that we know. */
  requestId: bigint | null
  hasLiveness: boolean | null
  hasTranscripts: boolean
  /** Why its game's answer about its waits was of no use. */
  problem: string | null
  tie: TournamentTie | undefined
}

export type LiveLobbyLoader = Policies & { db: Db; engines: readonly GameEngine[] }

/** Those of these lobbies that are live. One statement reads them, so a lobby's waits are of its state. */
export async function loadLiveLobbies(loader: LiveLobbyLoader, ids: readonly bigint[]): Promise<LiveLobby[]> {
  // A tie that is newer than its lobby would plan a start for a state that cannot have one.
  const ties = await loadTournamentTies(loader, ids)
  const rows = await loader.db
    .selectFrom('lobbies')
    .innerJoin('observations', 'observations.lobbyId', 'lobbies.id')
    .leftJoin('games', 'games.address', 'lobbies.game')
    .leftJoin('randomnessRequests as request', (join) =>
      join.onRef('request.lobbyId', '=', 'lobbies.id').onRef('request.step', '=', 'lobbies.step'),
    )
    .leftJoin('waits', 'waits.lobbyId', 'lobbies.id')
    .selectAll('lobbies')
    .select([
      'rulesId',
      'rulesVersion',
      'hasLiveness',
      'hasTranscripts',
      'requestId',
      'pending',
      'problem',
      'calledState',
    ])
    .select(['kind', 'actor', 'subject', 'dueAt', 'forfeitAt'])
    .where(lobbiesIn(ids)('lobbies.id'))
    .where('phase', '!=', 'RESOLVED')
    .orderBy('waits.index')
    .execute()

  const found = new Map<bigint, LiveLobby>()
  for (const { kind, actor, subject, dueAt, forfeitAt, ...row } of rows) {
    const { rulesId, rulesVersion, hasLiveness, hasTranscripts, requestId, pending, problem, calledState, ...header } =
      row
    if (!found.has(header.id)) {
      const game = { address: header.game, rulesId, rulesVersion }
      const lobby = calledState && !pending ? { ...header, gameState: calledState } : header
      const engine = findEngine(loader.engines, game)
      found.set(header.id, {
        lobby,
        game,
        policy: policyOf(loader, game),
        waits: pending ? undefined : [],
        promised: askOpenings(lobby, engine),
        requestId: lobby.provider === zeroAddress ? null : requestId,
        hasLiveness,
        hasTranscripts: hasTranscripts || engine?.transcript !== undefined,
        problem,
        tie: ties.get(header.id),
      })
    }
    if (!kind || !subject) continue
    const wait = { kind, actor: actor ?? zeroAddress, subject, dueAt: dueAt ?? 0n, forfeitAt: forfeitAt ?? 0n }
    found.get(header.id)?.waits?.push(wait)
  }
  return [...found.values()]
}
