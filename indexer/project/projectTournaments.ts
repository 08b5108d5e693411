import { runStatements, type Statement, together } from '../../db/bulkInsert.js'
import type { Db } from '../../db/connect.js'
import type { TournamentReader } from '../../db/followLog.js'
import { readTournamentHistories, readTournamentIds } from '../../db/readTournamentHistories.js'
import { foldTournament } from '../../engine/index.js'
import { refreshProfiles } from './refreshProfiles.js'
import * as inserts from './tournamentInserts.js'

type Folded = { statement: Statement | undefined; profileIds: bigint[] }

const tablesOfTournament = ['tournamentEntrants', 'tournamentMatches', 'tournamentLobbies'] as const

/** The read models of tournaments and profiles. A tournament is small, so each that is touched is folded whole. */
export function projectTournaments(db: Db): TournamentReader {
  /** Only the rows that an event after `after` has changed are written. */
  async function fold(ids: readonly bigint[], after: bigint, upTo: bigint): Promise<Folded> {
    const histories = await readTournamentHistories(db, ids, upTo)
    const all = histories.flatMap(({ entries, brought }) => foldTournament(entries, brought) ?? [])
    const isNew = ({ position }: { position: bigint }): boolean => position > after
    const changes = all.flatMap(({ profileChanges }) => profileChanges.filter(isNew))
    const statement = together([
      inserts.upsertTournaments(all.map(({ header }) => header)),
      inserts.upsertEntrants(all.flatMap(({ entrants }) => entrants.filter(isNew))),
      inserts.upsertMatches(all.flatMap(({ matches }) => matches.filter(isNew))),
      inserts.upsertMatchLobbies(all.flatMap(({ lobbies }) => lobbies.filter(isNew))),
      inserts.upsertProfileChanges(changes),
    ])
    return { statement, profileIds: changes.map(({ profileId }) => profileId) }
  }

  return {
    async advance(ids, after, upTo) {
      const { statement, profileIds } = await fold(ids, after, upTo)
      return { write: (tx) => runStatements(tx, [statement, refreshProfiles(profileIds)]) }
    },

    async refold(tournaments, upTo) {
      const { statement, profileIds } = await fold(await readTournamentIds(db, tournaments, upTo), 0n, upTo)
      return {
        async write(tx) {
          await tx.deleteFrom('tournaments').where(tournaments('id')).execute()
          for (const table of tablesOfTournament)
            await tx.deleteFrom(table).where(tournaments('tournamentId')).execute()
          const changes = tx.deleteFrom('profileChanges').where(tournaments('tournamentId'))
          const former = (await changes.returning('profileId').execute()).map(({ profileId }) => profileId)
          await runStatements(tx, [statement, refreshProfiles([...former, ...profileIds])])
        },
      }
    },

    async touchedAfter(position, limit) {
      const touched = db.selectFrom('tournaments').select('id').where('position', '>', position)
      return (await touched.limit(limit).execute()).map(({ id }) => id)
    },
  }
}
