import {
  CamelCasePlugin,
  type DatabaseConnection,
  DefaultQueryExecutor,
  DummyDriver,
  PostgresIntrospector,
  type QueryResult,
  Transaction,
} from 'kysely'
import { type Db, readersOf } from '../connect.js'
import type { Tables } from '../tables.js'
import { SnakeCaseCompiler } from './columnNames.js'
import { prepareValue } from './createSender.js'
import { type Member, type Snapshot, type SnapshotRules, startSnapshot } from './startSnapshot.js'

/**
 * Gives `work` a database whose statements all see one state, which is no older than the call. A statement that is
 * still unanswered when `work` returns is dropped. Calls of one `kind` that come together share a transaction and its
 * round trips, but no results: each runs its own statements. They wait for each other, so a kind should take about
 * the same time.
 */
export type InSnapshot = <Result>(work: (db: Db) => Promise<Result>, kind?: object) => Promise<Result>

/**
 * Snapshots use connections of their own, so that no crowd of readers can keep one from a writer.
 *
 * @example
 * const inSnapshot = createSnapshots(db, rules)
 * const [lobbies, status] = await inSnapshot((db) => Promise.all([loadLobbies(db, ids), readSyncStatus(db)]))
 */
export function createSnapshots(db: Db, rules: SnapshotRules): InSnapshot {
  const readers = readersOf(db)
  const joinable = new Map<object, Snapshot>()
  const { adapter, plugins } = db.getExecutor()
  const otherPlugins = plugins.filter((plugin) => !(plugin instanceof CamelCasePlugin))
  const [compiler, driver] = [new SnakeCaseCompiler(), new DummyDriver()]
  const dialect = {
    createAdapter: () => adapter,
    createDriver: () => driver,
    createIntrospector: (db: Db) => new PostgresIntrospector(db),
    createQueryCompiler: () => compiler,
  }

  function join(kind: object): Snapshot {
    let snapshot = joinable.get(kind)
    if (snapshot) snapshot.join()
    else {
      snapshot = startSnapshot(readers, rules, () => joinable.delete(kind))
      joinable.set(kind, snapshot)
    }
    return snapshot
  }

  return async (work, kind = {}) => {
    const member: Member = { hasLeft: false }
    let snapshot: Snapshot | undefined
    const connection: DatabaseConnection = {
      executeQuery: <Row>({ sql, parameters }: { sql: string; parameters: readonly unknown[] }) =>
        new Promise<QueryResult<Row>>((resolve, reject) => {
          // An executor gives up on a field's siblings when it fails. Nobody would hear their rejections.
          if (member.hasLeft) return
          snapshot ??= join(kind)
          snapshot.read({
            member,
            text: sql,
            values: parameters.map((value) => prepareValue(value)),
            resolve: (rows) => member.hasLeft || resolve({ rows: rows as Row[] }),
            reject: (error) => member.hasLeft || reject(error),
          })
        }),
      streamQuery() {
        throw new Error('A snapshot cannot stream rows.')
      },
    }
    const executor = new DefaultQueryExecutor(
      compiler,
      adapter,
      { provideConnection: (use) => use(connection) },
      otherPlugins,
    )
    try {
      return await work(new Transaction<Tables>({ config: { dialect }, dialect, driver, executor }))
    } finally {
      member.hasLeft = true
      snapshot?.leave()
    }
  }
}
