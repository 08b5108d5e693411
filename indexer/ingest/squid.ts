import { createLogger, LogLevel, setRootSink } from '@subsquid/logger'
import { type Store, TypeormDatabase } from '@subsquid/typeorm-store'
import {
  type HashAndHeight,
  type HotDataSource,
  type PrometheusServer,
  Runner,
} from '@subsquid/util-internal-processor-tools'
import { sql } from 'kysely'
import type { Logger } from 'pino'
import { DataSource, type EntityManager } from 'typeorm'
import type { Hex } from 'viem'
import type { BlockRef } from '../../chain/blocks.js'
import type { Statement } from '../../db/bulkInsert.js'
import { connectionOptions, type Db } from '../../db/connect.js'

// All use of Subsquid's private API is in this file and in gatewayLogs.ts, against exact versions. Its runner drives
// ingest, and its `TypeormDatabase` keeps the cursor and the transaction. Its hot-block journal is off: it would be
// a second recovery beside `cutLog`.

/** Runs a statement in the batch's transaction, and returns its rows. */
export type Execute = (statement: Statement) => Promise<unknown[]>

/** One transaction's worth of ingest, which moves the cursor to `through`. */
export type Commit = { through: BlockRef; isHead: boolean; write(execute: Execute): Promise<void> }

export type Squid = {
  /** Stores the commits of a source that starts after the cursor. It ends only by throwing what the source throws. */
  run(source: (cursor: BlockRef | undefined) => AsyncIterable<Commit>): Promise<void>
  close(): Promise<void>
}

type CommitBlock = { header: HashAndHeight & { parentHash: string }; commit: Commit }
type Internals = { con: DataSource; initTransaction(em: EntityManager): ReturnType<TypeormDatabase['connect']> }

const NO_BLOCK = { height: -1, hash: '0x' }

/** The stock `connect` reads `DB_URL`, and wants a folder of entity classes. */
class OwnConnectionDatabase extends TypeormDatabase {
  cursor: HashAndHeight = NO_BLOCK

  constructor(private readonly source: DataSource) {
    super({ supportHotBlocks: false, isolationLevel: 'READ COMMITTED' })
  }

  override async connect(): ReturnType<TypeormDatabase['connect']> {
    const internals: Internals = Object(this)
    internals.con = this.source.isInitialized ? this.source : await this.source.initialize()
    const state = await this.source.transaction((em) => internals.initTransaction(em))
    this.cursor = state
    return state
  }
}

/** The real one would listen on every interface. */
const noPrometheus: PrometheusServer = Object({ addRunnerMetrics() {}, serve: async () => ({ port: 'none' }) })

export function createSquid(databaseUrl: string, log: Logger): Squid {
  setRootSink(({ level, msg }) => log[level >= LogLevel.WARN ? 'warn' : 'trace'](`Subsquid: ${msg}`))
  const dataSource = new DataSource({
    type: 'postgres',
    extra: { ...connectionOptions(databaseUrl), max: 1 },
    installExtensions: false,
    poolErrorHandler: (error) => log.debug({ err: error }, "Ingest's database connection was lost"),
  })
  const database = new OwnConnectionDatabase(dataSource)

  return {
    run(source) {
      const hotDataSource: HotDataSource<CommitBlock, object> = {
        // The source checks the chain itself, and the runner asserts if it starts exactly at the height that it is told.
        getBlockHash: async () => database.cursor.hash,
        getFinalizedHeight: async () => database.cursor.height + 1,
        async *getFinalizedBlocks() {
          const { height, hash } = database.cursor
          for await (const commit of source(height < 0 ? undefined : { number: BigInt(height), hash: hash as Hex })) {
            const header = { height: Number(commit.through.number), hash: commit.through.hash, parentHash: '0x' }
            yield { blocks: [{ header, commit }], isHead: commit.isHead }
          }
        },
        processHotBlocks: () => Promise.reject(new Error('The source of logs ended')),
      }
      return new Runner<object, Store>({
        database: Object(database),
        hotDataSource,
        allBlocksAreFinal: true,
        requests: [{ range: { from: 0 }, request: {} }],
        log: createLogger('sqd'),
        prometheus: noPrometheus,
        async process(store, { blocks }) {
          const em: EntityManager = Object(store).em()
          for (const { commit } of blocks as CommitBlock[]) {
            await commit.write(({ sql, parameters }) => em.query(sql, parameters))
          }
        },
      }).run()
    },
    async close() {
      if (dataSource.isInitialized) await dataSource.destroy()
    },
  }
}

/** Sets the cursor back, to before the first block if there is none. The next `run` starts from it. */
export async function rewindSquid(tx: Db, to: BlockRef | undefined): Promise<void> {
  const { height, hash } = to ? { height: Number(to.number), hash: to.hash } : NO_BLOCK
  await sql`update squid_processor.status set height = ${height}, hash = ${hash}, nonce = nonce + 1`.execute(tx)
}
