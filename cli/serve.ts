import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { createCatalogue } from '../api/createCatalogue.js'
import type { Policy } from '../api/limits/policy.js'
import { createMediaRoute } from '../api/media/createMediaRoute.js'
import { ownHub } from '../chain/hubAccess.js'
import { bindDatabase, type HubIdentity, readBinding } from '../db/bindDatabase.js'
import type { Db } from '../db/connect.js'
import { migrate } from '../db/migrate.js'
import { createListener, type Listener } from '../db/notifications.js'
import { readSyncStatus } from '../db/readSyncStatus.js'
import { runTogether, type Task } from '../db/runTogether.js'
import { adminRoutes } from './admin/adminRoutes.js'
import type { Config } from './config/loadConfig.js'
import { consoleRoutes } from './consoleRoutes.js'
import { createMetrics, type Metrics } from './metrics/createMetrics.js'
import type { Database } from './openDatabase.js'
import type { Settings } from './readSettings.js'
import type { Role } from './roleNames.js'
import { backgroundRoles } from './roles.js'
import type { Context } from './runCommand.js'
import { type Route, type Server, sendJson } from './startServer.js'
import { webhookTask } from './webhookTask.js'

export type Service = {
  context: Context
  config: Config
  server: Server
  database: Database
  /** Absent in a process that never reads the chain. It then learns the hub from the database. */
  identity: HubIdentity | undefined
  roles: readonly Role[]
  /** The keeper only shows what it would send. */
  isDryRun?: boolean
  /** Served beside the API. */
  routes?: Record<string, Route>
  /** Runs beside the roles. */
  alongside?: Task
}

/** Why `/ready` says no; `null` if it says yes. */
export async function whyNotReady(db: Db): Promise<string | null> {
  const status = await readSyncStatus(db).catch(() => ({ notReady: 'The database cannot be reached.' }))
  return status ? status.notReady : 'No indexer has used this database yet.'
}

async function awaitBinding(db: Db, signal: AbortSignal): Promise<HubIdentity> {
  for (;;) {
    const identity = await readBinding(db).catch(() => undefined)
    if (identity) return identity
    await sleep(500, undefined, { signal })
  }
}

const policyOf = (settings: Settings): Policy => ({
  maxRps: settings.API_MAX_RPS,
  statementTimeoutMs: settings.API_STATEMENT_TIMEOUT_MS,
  maxSubscriptions: settings.API_MAX_SUBSCRIPTIONS,
  maxSubscriptionsPerClient: settings.API_MAX_SUBSCRIPTIONS_PER_CLIENT,
  trustProxy: settings.TRUST_PROXY,
  corsOrigins: settings.CORS_ORIGINS,
})

async function apiRoutes(
  { context, database: { db }, config, server, routes }: Service,
  { api }: Metrics,
  listener: Listener,
): Promise<Record<string, Route>> {
  const { createApi } = await import('../api/createApi.js')
  const { engines, media } = config
  const log = api.countErrors(context.log)
  const graphql = createApi({
    db,
    log,
    engines,
    media,
    listener,
    policy: policyOf(context.settings),
    calls: (config.adapter ?? ownHub).calls,
  })
  context.defer(graphql.close)
  server.onUpgrade('/graphql', graphql.upgrade)
  return api.measure({
    '/graphql': graphql,
    '/media/*': createMediaRoute(createCatalogue(engines, media).images),
    ...consoleRoutes(),
    ...routes,
  })
}

/** Migrates the database, mounts the routes and runs the roles, until the command is told to stop. */
export async function serve(service: Service): Promise<void> {
  const { context, config, server, database, roles, isDryRun = false } = service
  const { log, signal, defer } = context
  const { db } = database
  for (const name of await migrate(db, undefined, { isDryRun })) log.debug(`Applied migration ${name}`)
  if (service.identity) await bindDatabase(db, service.identity)
  // Whoever held these was killed, and waiting for them to run out would only slow the start.
  if (database.isOurs) await db.deleteFrom('leases').execute()

  const listener = createListener(database.url, log)
  defer(listener.close)
  const metrics = createMetrics(db)
  const ready: Route = async (_, response) => {
    const reason = await whyNotReady(db)
    sendJson(response, reason ? 503 : 200, reason ? { ready: false, reason } : { ready: true })
  }
  server.mount({
    '/ready': ready,
    '/metrics': metrics.route,
    ...(roles.includes('api') && (await apiRoutes(service, metrics, listener))),
    ...adminRoutes(context, database),
  })
  log.info({ url: server.url, roles }, `Running ${roles.join(', ')} at ${server.url}`)

  const identity = service.identity ?? (await awaitBinding(db, signal))
  const wiring = { context, config, database, listener, metrics, isDryRun }
  const tasks = [...backgroundRoles(wiring, identity, roles), ...webhookTask(wiring, identity)]
  await runTogether(signal, [
    ...tasks,
    async (signal) => {
      await service.alongside?.(signal)
      if (!signal.aborted) await once(signal, 'abort')
    },
  ])
}
