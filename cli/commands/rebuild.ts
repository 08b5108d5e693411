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
  if (json) printJson({ lobbies })
  else console.log(`Rebuilt ${lobbies} lobbies from the log.`)
}
