import DataLoader from 'dataloader'
import { type RawBuilder, sql } from 'kysely'
import type { Address } from 'viem'
import type { Db } from '../../db/connect.js'
import { fitsInt8 } from '../fitsInt8.js'
import type { ReplayStatus } from '../generated/resolvers.js'
import { groupRows } from '../groupByLobby.js'
import { idArray } from '../loaders/idArray.js'
import { isUncut } from '../loaders/loadRuns.js'
import { perRequest } from '../perRequest.js'
import type { Profile, Tournament, TournamentEntrant, TournamentLobby, TournamentMatch } from './sources.js'

type Verdict = { tournamentId: bigint; position: bigint; status: ReplayStatus }
type InGame = { address: Address; game: Address }
type InLobby = { address: Address; lobbyId: bigint }

/** Each id's rows, in the order of the statement. It takes any ids that a client gives. */
function rowsBy<Column extends string, Row extends Record<Column, bigint>>(
  db: Db,
  column: Column,
  select: (isWanted: RawBuilder<unknown>) => RawBuilder<Row>,
): (id: bigint) => Promise<Row[]> {
  const loader = new DataLoader(async (ids: readonly bigint[]) => {
    const { rows } = await select(sql`${sql.ref(column)} = any(${idArray(ids.filter(fitsInt8))})`).execute(db)
    return groupRows(ids, rows, (row) => row[column])
  })
  return (id) => loader.load(id)
}

function only<Row>(rowsOf: (id: bigint) => Promise<Row[]>): (id: bigint | null) => Promise<Row | null> {
  return async (id) => (id === null ? null : ((await rowsOf(id))[0] ?? null))
}

async function loadProfilesOf(db: Db, wanted: readonly InGame[]): Promise<(Profile | null)[]> {
  const addresses = [...new Set(wanted.map(({ address }) => address))]
  const { rows } = await sql<Profile>`select * from profiles where player = any(${addresses}::citext[])`.execute(db)
  const profiles = new Map(rows.map((profile) => [`${profile.player}:${profile.game}`, profile]))
  return wanted.map(({ address, game }) => profiles.get(`${address}:${game}`) ?? null)
}

async function loadEntryTimes(db: Db, wanted: readonly InLobby[]): Promise<(bigint | null)[]> {
  const [ids, addresses] = [wanted.map(({ lobbyId }) => lobbyId), wanted.map(({ address }) => address)]
  const { rows } = await sql<{ enteredAt: bigint | null }>`
    select (select min(contributed_at) from contributions where lobby_id = wanted.id and participant = account) as entered_at
    from unnest(${ids}::int8[], ${addresses}::citext[]) with ordinality wanted (id, account, place)
    order by place`.execute(db)
  return rows.map(({ enteredAt }) => enteredAt)
}

/** A tournament has at most 64 entrants, 63 matches and 189 lobbies, so each of those lists is read whole. */
export const tournamentLoaders = perRequest(({ db }) => ({
  tournament: only(rowsBy(db, 'id', (is) => sql<Tournament>`select * from tournaments where ${is}`)),
  profile: only(rowsBy(db, 'id', (is) => sql<Profile>`select * from profiles where ${is}`)),
  entrants: rowsBy(
    db,
    'tournamentId',
    (is) => sql<TournamentEntrant>`select * from tournament_entrants where ${is} order by entry`,
  ),
  matches: rowsBy(
    db,
    'tournamentId',
    (is) => sql<TournamentMatch>`select * from tournament_matches where ${is} order by round, index`,
  ),
  attempts: rowsBy(
    db,
    'tournamentId',
    (is) => sql<TournamentLobby>`select * from tournament_lobbies where ${is} order by attempt`,
  ),
  attemptIn: only(rowsBy(db, 'lobbyId', (is) => sql<TournamentLobby>`select * from tournament_lobbies where ${is}`)),
  /** None if it is about events that a reorg has cut from the log. */
  verdict: only(
    rowsBy(db, 'tournamentId', (is) => sql<Verdict>`select * from tournament_replays where ${is} and ${isUncut}`),
  ),
  profileOf: new DataLoader((wanted: readonly InGame[]) => loadProfilesOf(db, wanted), {
    cacheKeyFn: ({ address, game }) => `${address}:${game}`,
  }),
  /** When an account first entered a lobby. */
  enteredAt: new DataLoader((wanted: readonly InLobby[]) => loadEntryTimes(db, wanted), {
    cacheKeyFn: ({ address, lobbyId }) => `${address}:${lobbyId}`,
  }),
}))
