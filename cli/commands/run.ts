import { anotherHub, readBinding } from '../../db/bindDatabase.js'
import { SetupError } from '../../engine/setupError.js'
import { checkAgents } from '../agentTasks.js'
import { checkRedis } from '../checkRedis.js'
import { loadConfig } from '../config/loadConfig.js'
import { takeDataFolder } from '../dataFolder.js'
import { hasEmbeddedDatabase, openDatabase } from '../openDatabase.js'
import { chooseChain, probeEndpoints, refuseLateStart, refuseNonHub, refuseUnreachable } from '../probeEndpoints.js'
import type { Role } from '../roleNames.js'
import type { Context } from '../runCommand.js'
import { serve } from '../serve.js'
import { startServer } from '../startServer.js'

/** Everything is checked before anything is written, so that a wrong setting does no damage. */
export async function run(
  context: Context,
  { roles, readsChain, isDryRun }: { roles: readonly Role[]; readsChain: boolean; isDryRun: boolean },
): Promise<void> {
  const { settings, log } = context
  const { RPC_URL, HUB_ADDRESS, DATABASE_URL, REDIS_URL } = settings
  if (isDryRun && !roles.includes('workers'))
    throw new SetupError('--dry-run shows what the keeper would send: add workers to --roles.')
  const config = await loadConfig()
  if (!DATABASE_URL) await takeDataFolder(context)
  const server = await startServer(context)
  if (REDIS_URL && roles.includes('workers')) await checkRedis(REDIS_URL, log)

  const chain = readsChain && RPC_URL && HUB_ADDRESS ? { ...settings, RPC_URL, HUB_ADDRESS } : undefined
  const probes = chain ? await probeEndpoints({ ...context, settings: chain }, config.adapter !== undefined) : []
  if (chain) refuseNonHub(probes, chain.HUB_ADDRESS)
  if (chain && roles.includes('indexer')) refuseLateStart(probes, chain.START_BLOCK)
  // Only a database that knows its hub may start in an outage, so none is created to find that out.
  if (chain && !DATABASE_URL && !hasEmbeddedDatabase(context)) refuseUnreachable(probes)
  context.signal.throwIfAborted()

  const database = await openDatabase(context)
  const bound = await readBinding(database.db)
  const identity = chain && chooseChain(probes, chain.HUB_ADDRESS, bound)
  if (bound && HUB_ADDRESS && bound.hub !== HUB_ADDRESS) throw anotherHub(bound, HUB_ADDRESS)
  for (const probe of probes) {
    if (probe.found === 'unreachable') log.warn(`${probe.reason}. It will be tried again.`)
    else if (probe.chainId !== identity?.chainId)
      log.warn(`Refusing ${probe.label}: it serves chain ${probe.chainId}, not ${identity?.chainId}`)
    else if (probe.found !== 'hub') log.warn(`Refusing ${probe.label}: it has no hub at ${HUB_ADDRESS}`)
  }
  for (const { name, engine, address, keeper } of config.games) {
    if (engine || address || Object.keys(keeper).length === 0) continue
    log.warn(`games.${name}.keeper is not used: give that game the \`address\` at which it was deployed`)
  }
  if (identity && roles.includes('workers') && !isDryRun) checkAgents(context, config, identity.chainId)
  await serve({ context, config, server, database, identity, roles, isDryRun })
}
