import type { Address } from 'viem'
import type { Db } from '../../db/connect.js'
import type { LobbySelection } from '../../db/lobbySelection.js'
import { readTournamentHistories } from '../../db/readTournamentHistories.js'
import { foldTournament } from '../../engine/index.js'
import { type ProfilePicture, pictureOfRows, type TournamentPicture } from './tournamentPicture.js'

// The indexer does not stop for an audit, so what has moved on since the audit's position is taken back to it.

type HasMovedOn = (row: { position: bigint }) => boolean

function inSnapshot<T>(db: Db, position: bigint, read: (tx: Db, hasMovedOn: HasMovedOn) => Promise<T>): Promise<T> {
  return db
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute(async (tx) => {
      const cursors = tx.selectFrom('cursors').select('position').where('name', '=', 'projection')
      const cursor = await cursors.executeTakeFirstOrThrow()
      // A row that claims an event which the projection has not read is wrong, and must not be excused as newer.
      return read(tx, (row) => row.position > position && row.position <= cursor.position)
    })
}

/** Some tournaments as the read models had them at a position. */
export async function tournamentsFromTables(
  db: Db,
  tournaments: LobbySelection,
  position: bigint,
): Promise<Map<bigint, TournamentPicture>> {
  const among = tournaments('tournamentId')
  const { headers, movedOn, entrants, matches, lobbies } = await inSnapshot(db, position, async (tx, hasMovedOn) => {
    const all = await tx.selectFrom('tournaments').selectAll().where(tournaments('id')).execute()
    return {
      headers: all.filter((header) => !hasMovedOn(header)),
      movedOn: all.filter(hasMovedOn).map(({ id }) => id),
      entrants: await tx.selectFrom('tournamentEntrants').selectAll().where(among).orderBy('entry').execute(),
      matches: await tx
        .selectFrom('tournamentMatches')
        .selectAll()
        .where(among)
        .orderBy('round')
        .orderBy('index')
        .execute(),
      lobbies: await tx.selectFrom('tournamentLobbies').selectAll().where(among).orderBy('attempt').execute(),
    }
  })
  const stored = headers.map((header) => {
    const its = <Row extends { tournamentId: bigint }>(rows: Row[]): Row[] =>
      rows.filter(({ tournamentId }) => tournamentId === header.id)
    return { header, entrants: its(entrants), matches: its(matches), lobbies: its(lobbies) }
  })
  const histories = await readTournamentHistories(db, movedOn, position)
  const refolded = histories.flatMap(({ entries }) => foldTournament(entries) ?? [])
  return new Map([...stored, ...refolded].map((rows) => [rows.header.id, pictureOfRows(rows)]))
}

/** Some profiles as the read models had them at a position. One in escrow belongs to `contract`. */
export function profilesFromTables(
  db: Db,
  profiles: LobbySelection,
  { position, contract }: { position: bigint; contract: Address },
): Promise<Map<bigint, ProfilePicture>> {
  return inSnapshot(db, position, async (tx, hasMovedOn) => {
    const pictures = new Map<bigint, ProfilePicture>()
    for (const profile of await tx.selectFrom('profiles').selectAll().where(profiles('id')).execute()) {
      const { id, player, game } = profile
      const changes = tx.selectFrom('profileChanges').selectAll().where('profileId', '=', id)
      const earlier = changes.where('position', '<=', position).orderBy('position', 'desc').limit(1)
      const then = hasMovedOn(profile) ? await earlier.executeTakeFirst() : profile
      if (!then) continue
      const { wins, draws, losses, tournaments } = then
      const isHome = 'kind' in then ? then.kind === 'RETURNED' : then.heldBy === null
      pictures.set(id, { player, game, wins, draws, losses, tournaments, owner: isHome ? player : contract })
    }
    return pictures
  })
}
