import { requestRebuild } from '../../db/followLog.js'
import { migrate } from '../../db/migrate.js'
import { rebuildProjection } from '../../indexer/project/rebuildProjection.js'
import { findInstallation } from '../findInstallation.js'
import { printJson } from '../printReport.js'
import type { Context } from '../runCommand.js'

export async function rebuild(context: Context, { json }: { json?: boolean }): Promise<void> {
  const { settings, log, signal } = context
  const { db } = (await findInstallation(context)).database
  await migrate(db)
  const lobbies = await rebuildProjection({ db, leaseSeconds: settings.LEASE_SECONDS, log }, signal)
  const played = db.selectFrom('lobbies').innerJoin('games', 'games.address', 'lobbies.game').select('lobbies.id')
  if (await played.where('hasTranscripts', '=', true).limit(1).executeTakeFirst()) {
    await requestRebuild(db, 'replay')
    log.info('The replay role rebuilds the runs of transcript games, now or when it next starts')
  }
  if (json) printJson({ lobbies })
  else console.log(`Rebuilt ${lobbies} lobbies from the log.`)
}
