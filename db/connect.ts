import { CamelCasePlugin, type DialectAdapter, Kysely, PostgresDialect } from 'kysely'
import pg from 'pg'
import type { Logger } from 'pino'
import { createReaders, MAX_READERS, type Readers } from './snapshot/createReaders.js'
import type { Tables } from './tables.js'

export type Db = Kysely<Tables>

/** Runs on each new connection before its first use, and refuses it by throwing. */
export type Admit = (client: pg.ClientBase) => Promise<void>

const { INT8, NUMERIC, BYTEA } = pg.types.builtins
const parsers = new pg.TypeOverrides()
parsers.setTypeParser(INT8, BigInt)
parsers.setTypeParser(NUMERIC, BigInt)
parsers.setTypeParser(BYTEA, (text: string) => `0x${text.slice(2)}`)

/** By adapter, which a database shares with those that `withPlugin` makes of it. */
const readers = new WeakMap<DialectAdapter, Readers>()

type ConnectionOption =
  | 'connectionString'
  | 'application_name'
  | 'connectionTimeoutMillis'
  | 'keepAlive'
  | 'keepAliveInitialDelayMillis'
  | 'idle_in_transaction_session_timeout'

/** The settings that every connection of ours has, whichever library opens it. */
export function connectionOptions(url: string): Pick<pg.ClientConfig, ConnectionOption> {
  return {
    connectionString: url,
    application_name: 'potkeeper',
    connectionTimeoutMillis: 10_000,
    // A connection that died without a word would otherwise hang its stage for hours.
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    // A leader that is paused inside a transaction would otherwise block its standby for ever.
    idle_in_transaction_session_timeout: 15_000,
  }
}

/**
 * A pool, which connects on first use. `destroy()` ends it.
 *
 * The embedded database has one session, which an open transaction keeps from everyone else. So keep transactions
 * short, and never wait inside one for the network or for a second connection.
 */
export function connect(url: string, log: Logger, admit?: Admit): Db {
  function createPool(max: number): pg.Pool {
    const pool = new pg.Pool({ ...connectionOptions(url), types: parsers, max, onConnect: admit })
    // An unheard error would end the process. A query that was running fails by itself, and its caller reports it.
    pool.on('error', (error) => log.debug({ err: error }, 'An idle database connection was lost'))
    pool.on('connect', (client) => client.on('error', () => {}))
    return pool
  }
  const [pool, snapshotPool] = [createPool(8), createPool(MAX_READERS)]
  const end = async (): Promise<void> => void (await Promise.all([pool.end(), snapshotPool.end()]))
  const db = new Kysely<Tables>({
    dialect: new PostgresDialect({ pool: { connect: () => pool.connect(), end } }),
    plugins: [new CamelCasePlugin({ maintainNestedObjectKeys: true })],
  })
  readers.set(db.getExecutor().adapter, createReaders(snapshotPool))
  return db
}

/** The second pool of a database from `connect`, which is for snapshots. */
export function readersOf(db: Db): Readers {
  const found = readers.get(db.getExecutor().adapter)
  if (!found) throw new Error('Snapshots need a database that `connect` made.')
  return found
}
