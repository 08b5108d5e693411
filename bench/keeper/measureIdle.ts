import { sql } from 'kysely'
import type { Db } from '../../db/connect.js'
import { rps } from '../../engine/index.js'
import { enter, open, openAll, STAKE, startBones } from './lobbies.js'
import { startCountingProxy } from './startCountingProxy.js'
import type { Stage } from './withStage.js'

/** Every figure is for one block. Those of SQL are of the indexer and the workers together. */
export type IdleCost = {
  lobbies: number
  indexerCalls: Record<string, number>
  workersCalls: Record<string, number>
  statements: number
  rows: number
  buffers: number
  sqlMs: number
  cpuMs: number
  /** Not for a block, and in no other figure: the sum of what the hub owes, which is checked every 30 s. */
  solvencyMs: number
}

export type IdleOptions = { lobbies: number; blocks: number; blockSeconds?: number }

export const REAL_LOBBIES = 100
const isSolvency = sql`query like '%with amounts (token, to_players, fees)%'`
const copiedTables = ['lobbies', 'participants', 'contributions', 'steps', 'observations', 'waits']

/** Copies the real lobbies' rows under new ids, and leaves each on the agenda as a changed lobby is. */
async function copyLobbies(db: Db, lobbies: number): Promise<void> {
  await db.transaction().execute(async (tx) => {
    for (const name of copiedTables) {
      const [table, id] = [sql.table(name), name === 'lobbies' ? 'id' : 'lobby_id']
      await sql`
        insert into ${table} select copy.*
        from generate_series(${REAL_LOBBIES}::int, ${lobbies - 1}::int, ${REAL_LOBBIES}::int) as shift, ${table} as real,
          jsonb_populate_record(real, jsonb_build_object(${id}::text, real.${sql.id(id)} + shift)) as copy`.execute(tx)
    }
    await sql`insert into agenda (lobby_id, due_at) select id, 0 from lobbies on conflict do nothing`.execute(tx)
  })
}

/**
 * What a block costs while no lobby has anything due: with 100 lobbies on chain, half of them in play and half waiting
 * for a second player, and then with their rows copied until there are `lobbies`.
 */
export async function measureIdle(stage: Stage, { lobbies, blocks, blockSeconds }: IdleOptions): Promise<IdleCost[]> {
  const { chain, db, until } = stage
  const { book } = chain
  await startBones(chain, REAL_LOBBIES / 2, 43_200)
  const opening = open(chain, rps, { requiredStake: STAKE, windowSeconds: 60, winsNeeded: 1 })
  await chain.mine((await openAll(chain, Array(REAL_LOBBIES / 2).fill(opening))).map((id) => enter(chain, id, 0)))
  await chain.startClock(blockSeconds)

  async function passBlocks(count: number): Promise<void> {
    await book.update()
    const last = book.head.number + BigInt(count)
    await until('blocks', () => book.head.number >= last)
  }

  const proxies = [await startCountingProxy(chain.rpcUrl), await startCountingProxy(chain.rpcUrl)] as const
  try {
    await stage.startIndexer(proxies[0].url)
    const workers = await stage.startWorkers(proxies[1].url)

    async function measure(): Promise<IdleCost> {
      await until('the keeper to look at every lobby', async () => {
        const { rows } = await sql`select 1 from agenda where due_at = 0 limit 1`.execute(db)
        return rows.length === 0
      })
      // Autovacuum would otherwise change the plans at a moment of its own.
      await sql`vacuum analyze`.execute(db)
      await passBlocks(2)

      await sql`select pg_stat_statements_reset()`.execute(db)
      for (const { calls } of proxies) calls.clear()
      const before = workers.usage()
      await passBlocks(blocks)
      const cpuMs = (1000 * (workers.usage().cpuSeconds - before.cpuSeconds)) / blocks
      const [indexerCalls = {}, workersCalls = {}] = proxies.map(({ calls }) =>
        Object.fromEntries([...calls].map(([method, count]) => [method, count / blocks])),
      )
      const { rows } = await sql<Omit<IdleCost, 'cpuMs' | 'indexerCalls' | 'workersCalls'>>`
        select sum(calls)::float / ${blocks} as statements, sum(rows)::float / ${blocks} as rows,
          sum(shared_blks_hit + shared_blks_read)::float / ${blocks} as buffers,
          sum(total_exec_time) / ${blocks} as sql_ms,
          (select coalesce(max(mean_exec_time), 0) from pg_stat_statements where ${isSolvency}) as solvency_ms,
          (select count(*)::int from agenda where due_at > ${book.head.timestamp}) as lobbies
        from pg_stat_statements where not ${isSolvency}`.execute(db)
      if (!rows[0]?.statements) throw new Error("None of the roles' statements were counted.")
      return { ...rows[0], indexerCalls, workersCalls, cpuMs }
    }

    const few = await measure()
    await copyLobbies(db, lobbies)
    return [few, await measure()]
  } finally {
    for (const proxy of proxies) proxy.stop()
  }
}
