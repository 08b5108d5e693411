import { sql } from 'kysely'
import { expect, vi } from 'vitest'
import { deriveRandomnessSecret } from '../../chain/blsKey.js'
import { createRpc } from '../../chain/createRpc.js'
import { vetFor } from '../../chain/hubViews.js'
import { bindDatabase } from '../../db/bindDatabase.js'
import { lead } from '../../db/leases.js'
import { createListener } from '../../db/notifications.js'
import { readSyncStatus } from '../../db/readSyncStatus.js'
import { runTogether } from '../../db/runTogether.js'
import { serverEngines } from '../../engine/index.js'
import { runIndexer } from '../../indexer/runIndexer.js'
import { runReplay } from '../../replay/runReplay.js'
import { runKeeper } from '../../workers/runKeeper.js'
import { log as quiet } from './chain.js'

/** The real roles in this process, on a test chain and a test database. Any of their options can be overridden. */
export async function startRoles(chain, database, { roles = ['indexer', 'replay'], ...overrides } = {}) {
  const { db, url } = database
  const { rpcUrls = [chain.rpcUrl], log = quiet, timeoutMs, maxRps } = overrides
  const identity = { chainId: chain.chainId, hub: chain.hub }
  await bindDatabase(db, identity)
  const rpc = createRpc({ urls: rpcUrls, vet: vetFor(identity), timeoutMs, maxRps, log })
  const listener = createListener(url, log)
  const options = {
    ...identity,
    db,
    databaseUrl: url,
    redisUrl: undefined,
    listener,
    rpc,
    rpcUrls,
    pollMs: 50,
    patienceMs: 500,
    engines: serverEngines,
    keys: [chain.keeperKey],
    randomnessSecret: deriveRandomnessSecret(chain.keeperKey),
    policy: {},
    leaseSeconds: 10,
    log,
    ...overrides,
  }
  const runners = { indexer: runIndexer, replay: runReplay }
  const stop = new AbortController()
  const running = runTogether(
    stop.signal,
    roles.map(
      (role) => (signal) =>
        role === 'workers'
          ? runKeeper(options, signal)
          : lead({ db, role, seconds: 10, log }, signal, (lease, signal) =>
              runners[role]({ ...options, lease }, signal),
            ),
    ),
  )
  // A test that expects a failure awaits `running`, and `stop` reports it to any other.
  running.catch(() => {})
  return {
    running,
    async stop() {
      stop.abort()
      rpc.close()
      await running.finally(listener.close)
    },
  }
}

/** Until the log, the read models, the observations and the replay have all reached the chain's present head. */
export async function caughtUp(chain, { db }, { replay = true, timeout = 60_000 } = {}) {
  async function lag() {
    const [head, [count]] = await Promise.all([chain.client.getBlock(), chain.readHub('logTail')])
    const { headHash } = await db.selectFrom('chain').select('headHash').executeTakeFirstOrThrow()
    const status = await readSyncStatus(db)
    const cursors = await db.selectFrom('cursors').selectAll().execute()
    const isBusy = ({ name, rewindTo, refoldFrom }) =>
      (replay || name !== 'replay') && (rewindTo ?? refoldFrom) !== null
    const unasked = await sql`
      select address from listings where allowed except select address from games except select address from tokens`.execute(
      db,
    )
    return {
      unasked: unasked.rows.length,
      onHead: headHash === head.hash && status.indexedBlock === head.number,
      unprojected: count - status.eventCount + status.logLength - status.projectedCount,
      unreplayed: replay ? status.logLength - status.replayedCount : 0n,
      busy: cursors.filter(isBusy).length,
      unobserved: (await db.selectFrom('observations').select('lobbyId').where('pending', '=', true).execute()).length,
    }
  }
  const none = { unasked: 0, onHead: true, unprojected: 0n, unreplayed: 0n, busy: 0, unobserved: 0 }
  await vi.waitFor(async () => expect(await lag()).toEqual(none), { timeout, interval: 40 })
}
