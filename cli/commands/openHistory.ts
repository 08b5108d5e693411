import type { HubIdentity } from '../../db/bindDatabase.js'
import type { Db } from '../../db/connect.js'
import type { HubGap } from '../../engine/index.js'
import { SetupError } from '../../engine/setupError.js'
import { findInstallation } from '../findInstallation.js'
import type { Context } from '../runCommand.js'

export type History = HubIdentity & { db: Db; gaps: readonly HubGap[] }

const UNDEFINED_COLUMN = '42703'

/** The database, for a command that only reads it, and so cannot migrate it. */
export async function openHistory(context: Context): Promise<History> {
  const { database, identity } = await findInstallation(context)
  const { db } = database
  const { gaps } = await db
    .selectFrom('chain')
    .select('gaps')
    .executeTakeFirstOrThrow()
    .catch((error) => {
      if (error.code !== UNDEFINED_COLUMN) throw error
      throw new SetupError('This database is from an older Potkeeper. Run `potkeeper migrate` first.')
    })
  return { ...identity, db, gaps }
}
