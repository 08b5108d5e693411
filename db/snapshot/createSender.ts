import { LRUCache } from 'lru-cache'
import pg from 'pg'
import { toCamelCase } from './columnNames.js'

export type Row = Record<string, unknown>
type Value = Buffer | string | null

export type Statement = { text: string; values: Value[]; resolve(rows: Row[]): void; reject(error: Error): void }

/** The statement at `index` failed, and has not been told. Those after it did not run. */
export type Failure = { index: number; error: Error }

/** Runs statements in order, in one round trip. The next batch must wait for it. */
export type Send = (statements: readonly Statement[]) => Promise<Failure | undefined>

type Fields = (string | null)[]
type Plan = { name: string; readRow?: (fields: Fields) => Row }

/** For each connection. It must be more than a batch has. */
const MAX_PREPARED = 200

/** Writes a parameter as pg's own queries do. Its types leave this export out. */
export const { prepareValue } = (pg as typeof pg & { utils: { prepareValue(value: unknown): Value } }).utils

function createRowReader(client: pg.ClientBase, columns: pg.FieldDef[]): (fields: Fields) => Row {
  const readers = columns.map(({ name, dataTypeID }) => ({
    key: toCamelCase(name),
    parse: client.getTypeParser(dataTypeID) as (text: string) => unknown,
  }))
  // Copies of one object share its shape. Rows built a key at a time turn into dictionaries once they are wide.
  const blank: Row = { ...Object.fromEntries(readers.map(({ key }) => [key, null])) }
  return (fields) => {
    const row = { ...blank }
    let index = 0
    for (const { key, parse } of readers) {
      const text = fields[index++] as string | null
      row[key] = text === null ? null : parse(text)
    }
    return row
  }
}

/**
 * pg ends each statement with a Sync, which makes the server flush its answer. A batch has one Sync, and so costs one
 * write and about one read. With `prepares`, a statement is parsed and described only the first time.
 */
export function createSender(client: pg.ClientBase, prepares: boolean): Send {
  const toClose: string[] = []
  const plans = new LRUCache<string, Plan>({ max: MAX_PREPARED, dispose: ({ name }) => toClose.push(name) })
  let named = 0

  function write(connection: pg.Connection, { text, values }: Statement): Plan {
    const known = plans.get(text)
    const plan = known ?? { name: prepares ? `read${named++}` : '' }
    if (!known) {
      if (prepares) plans.set(text, plan)
      connection.parse({ name: plan.name, text, types: [] }, true)
    }
    connection.bind({ statement: plan.name, values }, true)
    if (!known) connection.describe({ type: 'P' }, true)
    connection.execute(null, true)
    return plan
  }

  return (statements) =>
    new Promise((resolve) => {
      let sent: Plan[] = []
      let index = 0
      let rows: Row[] = []
      let unreadable: Error | undefined
      const batch = {
        submit(connection: pg.Connection): void {
          connection.stream.cork()
          for (const name of toClose.splice(0)) connection.close({ type: 'S', name }, true)
          sent = statements.map((statement) => write(connection, statement))
          connection.sync()
          connection.stream.uncork()
        },
        handleRowDescription({ fields }: { fields: pg.FieldDef[] }): void {
          Object.assign(sent[index] as Plan, { readRow: createRowReader(client, fields) })
        },
        handleDataRow({ fields }: { fields: Fields }): void {
          // A throw from here would be the socket's, and end the process.
          try {
            rows.push((sent[index] as Required<Plan>).readRow(fields))
          } catch (error) {
            unreadable = error as Error
          }
        },
        handleCommandComplete(): void {
          const statement = statements[index++]
          if (unreadable) statement?.reject(unreadable)
          else statement?.resolve(rows)
          rows = []
          unreadable = undefined
        },
        handleError(error: Error): void {
          // The server may not have parsed these, and the one that failed may be stale.
          for (const { text } of statements.slice(index)) plans.delete(text)
          resolve({ index, error })
        },
        handleReadyForQuery: () => resolve(undefined),
      }
      client.query(batch)
    })
}
