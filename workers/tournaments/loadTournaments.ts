import { type RawBuilder, sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from '../../db/connect.js'
import type { Entrant, LobbyPhase, TournamentHeader } from '../../engine/index.js'
import type { GameIdentity } from '../duty.js'
import type { KeeperPolicy } from '../policy/keeperPolicy.js'
import { type Policies, policyOf } from '../policy/policyOf.js'

/** The lobby whose result a match awaits. */
export type AwaitedLobby = { id: bigint; phase: LobbyPhase; enterBy: bigint; endBy: bigint; bothCame: boolean }

export type UndecidedMatch = { round: number; index: number; attempts: number; lobby: AwaitedLobby | undefined }

/** All that decides what is due in a tournament. */
export type KeptTournament = {
  tournament: TournamentHeader
  contract: Address
  game: GameIdentity
  policy: KeeperPolicy
  drawPhase: LobbyPhase | null
  matches: UndecidedMatch[]
  entrants: Entrant[]
}

/** Whether both players of a row of `tournament_lobbies` entered in time. Nobody else is invited. */
export const bothCame: RawBuilder<boolean> = sql`(
  select count(distinct participant) >= 2 from contributions
  where contributions.lobby_id = tournament_lobbies.lobby_id and contributed_at <= enter_by)`

async function read(db: Db, policies: Policies, ids: readonly bigint[]): Promise<KeptTournament[]> {
  const headers = await db
    .selectFrom('tournaments')
    .leftJoin('games', 'games.address', 'tournaments.game')
    .leftJoin('lobbies as draw', 'draw.id', 'tournaments.drawLobbyId')
    .selectAll('tournaments')
    .select(['rulesId', 'rulesVersion', 'draw.phase as drawPhase'])
    .select(sql<Address>`(select tournaments from chain)`.as('contract'))
    .where('tournaments.id', 'in', ids)
    .execute()
  const { rows: matches } = await sql<
    Omit<UndecidedMatch, 'lobby'> & Omit<AwaitedLobby, 'id'> & { tournamentId: bigint; id: bigint | null }
  >`
    select match.tournament_id, match.round, match.index, attempts, lobbies.id, phase, enter_by, end_by,
      ${bothCame} as both_came
    from tournament_matches match left join tournament_lobbies using (lobby_id) left join lobbies on lobbies.id = lobby_id
    where match.tournament_id = any(${ids}::bigint[]) and not is_decided order by match.round, match.index`.execute(db)
  const entrants = db.selectFrom('tournamentEntrants').selectAll().where('tournamentId', 'in', ids)
  const allEntrants = await entrants.orderBy('entry').execute()

  return headers.map(({ rulesId, rulesVersion, drawPhase, contract, ...tournament }) => {
    const game = { address: tournament.game, rulesId, rulesVersion }
    const isOwn = ({ tournamentId }: { tournamentId: bigint }): boolean => tournamentId === tournament.id
    return {
      tournament,
      contract,
      game,
      policy: policyOf(policies, game),
      drawPhase,
      matches: matches.filter(isOwn).map(({ round, index, attempts, id, phase, enterBy, endBy, bothCame }) => ({
        round,
        index,
        attempts,
        lobby: id === null ? undefined : { id, phase, enterBy, endBy, bothCame },
      })),
      entrants: allEntrants.filter(isOwn),
    }
  })
}

/** Those of these tournaments that exist, as one snapshot shows them and their lobbies. */
export function loadTournaments(loader: Policies & { db: Db }, ids: readonly bigint[]): Promise<KeptTournament[]> {
  const snapshot = loader.db.transaction().setIsolationLevel('repeatable read')
  return snapshot.execute((tx) => read(tx, loader, ids))
}
