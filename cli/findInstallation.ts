import type { Address } from 'viem'
import { anotherHub, type HubIdentity, readBinding } from '../db/bindDatabase.js'
import { SetupError } from '../engine/setupError.js'
import type { DevStack } from './commands/dev.js'
import { DEV_FILE, readDataFile } from './dataFolder.js'
import { type Database, findDatabase } from './openDatabase.js'
import type { Context } from './runCommand.js'

export type Installation = { context: Context; database: Database; identity: HubIdentity; devKeeper?: Address }

/** The database that a command should look at, and its hub. Beside a running `dev`, the chain is that one's too. */
export async function findInstallation(context: Context): Promise<Installation> {
  const database = await findDatabase(context)
  const identity = await readBinding(database.db)
  if (!identity)
    throw new SetupError('This database has not followed a hub yet. Start `potkeeper run` or `potkeeper dev`.')
  const dev = readDataFile<DevStack>(context, DEV_FILE)
  if (dev?.databaseUrl === database.url) {
    const settings = { ...context.settings, RPC_URL: [dev.rpcUrl] }
    return { context: { ...context, settings }, database, identity, devKeeper: dev.keeper }
  }
  const { HUB_ADDRESS } = context.settings
  if (HUB_ADDRESS && HUB_ADDRESS !== identity.hub) throw anotherHub(identity, HUB_ADDRESS)
  return { context, database, identity }
}
