import { asChanged } from '../../db/agenda.js'
import { runStatements } from '../../db/bulkInsert.js'
import type { Db } from '../../db/connect.js'
import type { LogReader } from '../../db/followLog.js'
import { lobbiesIn } from '../../db/lobbySelection.js'
import { lobbiesBegunEarlier, readGovernanceLog } from '../../db/readLog.js'
import { foldBatch } from './foldBatch.js'
import { mendSums } from './mendSums.js'
import { projectTournaments } from './projectTournaments.js'
import { readStrayProfiles, refreshProfiles } from './refreshProfiles.js'
import { retallyResults, tallyResults } from './tallyResults.js'

/** Raise it with any change to what the fold writes that no migration fills in: each database then rebuilds by itself. */
export const PROJECTION_VERSION = '1'

const tablesOfLobby = [
  'invitees',
  'contributions',
  'participants',
  'steps',
  'randomnessRequests',
  'settlements',
  'claims',
  'refunds',
] as const

/** The read models, as a reader of the log. */
export function createProjection(db: Db): LogReader {
  return {
    name: 'projection',
    version: PROJECTION_VERSION,
    tournaments: projectTournaments(db),

    async advance(entries) {
      const ids = lobbiesBegunEarlier(entries)
      const lobbies = db.selectFrom('lobbies').selectAll().where(lobbiesIn(ids)('id'))
      const statements = foldBatch(ids.length > 0 ? await lobbies.execute() : [], entries)
      statements.push(...tallyResults(entries))
      return { write: (tx) => runStatements(tx, statements) }
    },

    async refold(lobbies, entries) {
      const statements = foldBatch([], entries)
      const kept = lobbiesIn(entries.flatMap(({ event }) => (event.name === 'LobbyOpened' ? [event.lobbyId] : [])))
      async function replaceRows(tx: Db): Promise<void> {
        await tx.deleteFrom('lobbies').where(lobbies('id')).execute()
        for (const table of tablesOfLobby) await tx.deleteFrom(table).where(lobbies('lobbyId')).execute()
        await tx
          .deleteFrom('observations')
          .where(lobbies('lobbyId'))
          .where(({ not }) => not(kept('lobbyId')))
          .execute()
        await runStatements(tx, statements)
        // A lobby that a reorg took away has no statement, and may have duties.
        await tx.updateTable('agenda').set(asChanged).where(lobbies('lobbyId')).execute()
      }
      return { write: (tx) => retallyResults(tx, lobbies, () => replaceRows(tx)) }
    },

    async refoldGovernance(position) {
      const statements = foldBatch([], await readGovernanceLog(db, position))
      const cursor = db.selectFrom('cursors').select('rewindTo').where('name', '=', 'projection')
      // This ends a rewind or a rebuild, and only a rebuild may take the time to check all history.
      if ((await cursor.executeTakeFirstOrThrow()).rewindTo === null) {
        statements.push(...(await mendSums(db)), refreshProfiles(await readStrayProfiles(db)))
      }
      return {
        async write(tx) {
          await tx.deleteFrom('listings').execute()
          await tx.deleteFrom('feeWithdrawals').execute()
          await runStatements(tx, statements)
        },
      }
    },

    async touchedAfter(position, limit) {
      const rows = await db.selectFrom('lobbies').select('id').where('position', '>', position).limit(limit).execute()
      return rows.map(({ id }) => id)
    },
  }
}
