import { deriveRandomnessSecret } from '../chain/blsKey.js'
import { createRpc, type Rpc } from '../chain/createRpc.js'
import { vetFor } from '../chain/hubViews.js'
import type { HubIdentity } from '../db/bindDatabase.js'
import { lead, type Term } from '../db/leases.js'
import type { Listener } from '../db/notifications.js'
import { runTogether, type Task } from '../db/runTogether.js'
import { watchBalances } from '../replay/audit/watchBalances.js'
import { agentTasks } from './agentTasks.js'
import type { Config } from './config/loadConfig.js'
import type { Metrics } from './metrics/createMetrics.js'
import type { Database } from './openDatabase.js'
import type { Role } from './roleNames.js'
import type { Context } from './runCommand.js'

export type Wiring = {
  context: Context
  config: Config
  database: Database
  listener: Listener
  metrics: Metrics
  isDryRun?: boolean | undefined
}

/** The chain as the settings give it, through endpoints that are vetted against this hub. */
export function connectChain({ settings, log, signal }: Context, identity: HubIdentity, metrics?: Metrics): Rpc {
  const rpc = createRpc({
    urls: settings.RPC_URL ?? [],
    maxRps: settings.RPC_MAX_RPS,
    timeoutMs: settings.RPC_TIMEOUT_MS,
    vet: vetFor(identity),
    onRequest: (endpoint, method, outcome) => metrics?.rpcRequests.inc({ endpoint, method, outcome }),
    log,
  })
  signal.addEventListener('abort', rpc.close)
  return rpc
}

/** The roles that work in the background. A role's code is loaded only where it runs. */
export function backgroundRoles(wiring: Wiring, identity: HubIdentity, roles: readonly Role[]): Task[] {
  const { context, config, database, listener, metrics } = wiring
  const { settings, log } = context
  const rpc = connectChain(context, identity, metrics)
  const shared = { ...identity, ...config, db: database.db, databaseUrl: database.url, listener, rpc, log }
  const keys = settings.KEEPER_PRIVATE_KEY ?? []

  const terms: Record<string, () => Promise<Term>> = {
    async indexer() {
      const { runIndexer } = await import('../indexer/runIndexer.js')
      const options = {
        ...shared,
        rpcUrls: settings.RPC_URL ?? [],
        pollMs: settings.POLL_INTERVAL_MS,
        gatewayUrl: settings.SQD_GATEWAY,
        startBlock: settings.START_BLOCK,
        ignoredTournaments: settings.IGNORED_TOURNAMENTS,
        finalityBlocks: settings.FINALITY_BLOCKS,
        onIncident: (kind: string) => metrics.incidents.inc({ kind }),
      }
      const watch: Task = (signal) => watchBalances({ ...shared, onChecked: metrics.showBalances }, signal)
      return (lease, signal) => runTogether(signal, [(signal) => runIndexer({ ...options, lease }, signal), watch])
    },
    async replay() {
      const { runReplay } = await import('../replay/runReplay.js')
      return (lease, signal) => runReplay({ ...shared, lease, previewsPerMinute: settings.PREVIEWS_PER_MINUTE }, signal)
    },
  }

  const keeper: Task = async (signal) => {
    const randomnessSecret = settings.RANDOMNESS_KEY ?? deriveRandomnessSecret(keys[0] ?? '0x')
    const options = { ...shared, keys, randomnessSecret }
    if (wiring.isDryRun) return (await import('../workers/runDry.js')).runDry(options, signal)
    const { runKeeper } = await import('../workers/runKeeper.js')
    const { REDIS_URL: redisUrl, LEASE_SECONDS: leaseSeconds } = settings
    return runKeeper({ ...options, redisUrl, leaseSeconds, onOutcome: (labels) => metrics.duties.inc(labels) }, signal)
  }

  const isWatching = roles.includes('workers') && keys.length === 0 && !wiring.isDryRun
  const agents = roles.includes('workers') && !wiring.isDryRun ? agentTasks(wiring, shared) : []
  if (isWatching && agents.length === 0)
    log.warn('KEEPER_PRIVATE_KEY is not set, so this process only watches: it sends nothing')
  const led = Object.entries(terms)
    .filter(([role]) => roles.includes(role as Role))
    .map(
      ([role, load]): Task =>
        async (signal) =>
          lead({ db: database.db, role, seconds: settings.LEASE_SECONDS, log }, signal, await load()),
    )
  return roles.includes('workers') && !isWatching ? [...led, ...agents, keeper] : [...led, ...agents]
}
