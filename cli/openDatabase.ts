import { existsSync } from 'node:fs'
import { sql } from 'kysely'
import { connect, type Db } from '../db/connect.js'
import { startEmbeddedDatabase } from '../db/embedded/startEmbeddedDatabase.js'
import { watchSchema } from '../db/watchSchema.js'
import { describeError } from '../engine/printable.js'
import { SetupError } from '../engine/setupError.js'
import { DATABASE_FILE, DEV_FILE, inDataFolder, readDataFile, tryTakeDataFolder, writeDataFile } from './dataFolder.js'
import type { Context } from './runCommand.js'

/** `isOurs`: embedded in this command, so that no other process can hold a lease in it. */
export type Database = { db: Db; url: string; isOurs: boolean }

const MIN_SERVER_VERSION = 150_000

export const hasEmbeddedDatabase = (context: Context): boolean => existsSync(inDataFolder(context, 'database'))

async function connectTo(context: Context, url: string, isOurs: boolean): Promise<Database> {
  const schema = watchSchema(context.fail)
  const db = connect(url, context.log, schema.admit)
  context.defer(() => db.destroy())
  const { host, pathname } = new URL(url)
  const { rows } = await sql<{ version: number }>`select current_setting('server_version_num')::int as version`
    .execute(db)
    .catch((error) => {
      if (error instanceof SetupError) throw error
      throw new SetupError(
        `The database at ${host}${pathname} cannot be reached: ${describeError(error)}. Check DATABASE_URL, and that ` +
          'the server is running.',
      )
    })
  if ((rows[0]?.version ?? 0) < MIN_SERVER_VERSION) {
    throw new SetupError(`The database at ${host} is older than PostgreSQL 15. Point DATABASE_URL at a newer one.`)
  }
  void schema.poll(db, context.signal)
  return { db, url, isOurs }
}

/** The server at `DATABASE_URL`, or else the embedded database of the data folder, which the caller has taken. */
export async function openDatabase(context: Context): Promise<Database> {
  const { DATABASE_URL } = context.settings
  if (DATABASE_URL) return connectTo(context, DATABASE_URL, false)
  if (!hasEmbeddedDatabase(context)) context.log.info('Creating the database, which takes a few seconds this once')
  const embedded = await startEmbeddedDatabase({ folder: inDataFolder(context, 'database') })
  context.defer(embedded.stop)
  void embedded.exited.then(context.fail)
  writeDataFile(context, DATABASE_FILE, { databaseUrl: embedded.url })
  return connectTo(context, embedded.url, true)
}

/** As `openDatabase`, for a command that may work beside a running stack: it then uses that stack's database. */
export async function findDatabase(context: Context, { create = false } = {}): Promise<Database> {
  if (context.settings.DATABASE_URL) return openDatabase(context)
  const folder = inDataFolder(context)
  const noDatabase = new SetupError(
    `There is no database in ${folder}. Start \`potkeeper dev\` or \`potkeeper run\`, or set DATABASE_URL or DATA_DIR.`,
  )
  if (!create && !existsSync(folder)) throw noDatabase
  if (await tryTakeDataFolder(context)) {
    if (!create && !hasEmbeddedDatabase(context)) throw noDatabase
    return openDatabase(context)
  }
  type Running = { databaseUrl: string }
  const running = readDataFile<Running>(context, DATABASE_FILE) ?? readDataFile<Running>(context, DEV_FILE)
  if (!running) throw new Error(`The Potkeeper in ${folder} is still starting. Try again in a moment.`)
  return connectTo(context, running.databaseUrl, false)
}
