import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { sql } from 'kysely'
import { pino } from 'pino'
import { connect, type Db } from '../../db/connect.js'
import { readKeeperStatus } from '../../db/readKeeperStatus.js'
import { readSyncStatus } from '../../db/readSyncStatus.js'
import { startServers } from '../../test/chaos/startServers.js'
import { type Launched, launch } from '../sync/launch.js'
import { type Chain, KEEPER_KEY, startChain } from './startChain.js'

export type Stage = {
  chain: Chain
  db: Db
  /** Returns once the read models are current. */
  startIndexer(rpcUrl?: string): Promise<Launched>
  /** One process with one key. Returns once it plans. */
  startWorkers(rpcUrl?: string): Promise<Launched>
  /** Asks every 100 ms, with the book at the head. It throws if a process has ended, or after five minutes. */
  until(what: string, isDone: () => boolean | Promise<boolean>): Promise<void>
}

const ROLES_USER = 'roles'
const GIVE_UP_MS = 5 * 60_000
/** Only the roles' statements are tracked, by their user. */
const POSTGRES_OPTIONS = '-c shared_preload_libraries=pg_stat_statements -c pg_stat_statements.track=none'
/** All else is the default. With a delay, a start would be legal ten seconds before it is the keeper's to make. */
const CONFIG = 'export default { keeper: { startDelaySeconds: 0 } }\n'

/** A chain, a PostgreSQL and a Redis for one measurement, and the built command to run on them. */
export async function withStage<T>(use: (stage: Stage) => Promise<T>): Promise<T> {
  const [chain, servers] = await Promise.all([startChain(), startServers(POSTGRES_OPTIONS)])
  const db = connect(servers.databaseUrl, pino({ level: 'silent' }))
  const scratch = mkdtempSync(join(tmpdir(), 'potkeeper-bench-'))
  writeFileSync(join(scratch, 'potkeeper.config.ts'), CONFIG)
  const launched: Launched[] = []
  const rolesUrl = Object.assign(new URL(servers.databaseUrl), { username: ROLES_USER }).href

  function run(role: string, settings: Record<string, string>): Launched {
    const args = [resolve('dist/bin/potkeeper.js'), 'run', '--roles', role]
    const env = { HUB_ADDRESS: chain.hub, DATABASE_URL: rolesUrl, PORT: '0', ...settings }
    const one = launch({ file: process.execPath, args, cwd: scratch, env }, { node: process.execPath, scratch })
    launched.push(one)
    return one
  }

  const until: Stage['until'] = async (what, isDone) => {
    for (const deadline = Date.now() + GIVE_UP_MS; Date.now() < deadline; await sleep(100)) {
      for (const one of launched) one.checkAlive()
      await chain.book.update()
      if (await isDone()) return
    }
    throw new Error(`Gave up waiting for ${what}.`)
  }

  async function isIndexed(blockNumber: bigint): Promise<boolean> {
    // Its tables do not exist at first.
    const status = await readSyncStatus(db).catch(() => undefined)
    if ((status?.indexedBlock ?? 0n) < blockNumber) return false
    return !(await db.selectFrom('observations').select('lobbyId').where('pending', '=', true).executeTakeFirst())
  }

  try {
    await sql`
      create extension pg_stat_statements;
      create role ${sql.id(ROLES_USER)} superuser login;
      alter role ${sql.id(ROLES_USER)} set pg_stat_statements.track = 'top'`.execute(db)
    return await use({
      chain,
      db,
      until,
      async startIndexer(rpcUrl = chain.rpcUrl) {
        const { number } = chain.book.head
        const indexer = run('indexer', { RPC_URL: rpcUrl })
        await until('the indexer', () => isIndexed(number))
        return indexer
      },
      async startWorkers(rpcUrl = chain.rpcUrl) {
        const workers = run('workers', {
          RPC_URL: rpcUrl,
          REDIS_URL: servers.redisUrl,
          KEEPER_PRIVATE_KEY: KEEPER_KEY,
        })
        await until('the keeper', async () => (await readKeeperStatus(db))?.holding === null)
        return workers
      },
    })
  } finally {
    await Promise.all(launched.map((one) => one.stop()))
    await db.destroy()
    await Promise.all([chain.stop(), servers.stop()])
    rmSync(scratch, { recursive: true, force: true })
  }
}
