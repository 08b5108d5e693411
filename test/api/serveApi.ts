import { once } from 'node:events'
import { createServer } from 'node:http'
import { sql } from 'kysely'
import { pino } from 'pino'
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, vi } from 'vitest'
import { createApi } from '../../api/createApi.js'
import { createCatalogue } from '../../api/createCatalogue.js'
import { createMediaRoute } from '../../api/media/createMediaRoute.js'
import { ownHub } from '../../chain/hubAccess.js'
import { readGameMedia } from '../../cli/config/readGameMedia.js'
import { builtInEngines } from '../../engine/index.js'
import { createTestDatabase } from '../support/database.js'

export let db
export let server
export let url
/** What the API has done in this test. */
export const seen = { statements: 0, logged: [] }

const builtIn = { engines: builtInEngines, media: readGameMedia(builtInEngines, []).media }
const log = pino({}, { write: (line) => seen.logged.push(JSON.parse(line)) })
let counted
let standard
let routes
const interruptions = []
const changes = []

/** The embedded database has one session, so nothing can change while the API reads. */
export const isEmbedded = !process.env.TEST_DATABASE_URL

/**
 * Makes `change` just after the API's next statement, and holds back all results until it is done. On the embedded
 * database it is only begun, as it must wait for the request.
 */
export const afterNextStatement = (change) => interruptions.push(() => changes.push(change()))

export const changesMade = () => Promise.all(changes.splice(0))

/** Keeps every reader of `steps` waiting, and on the embedded database every reader, until it is called off. */
export async function lockSteps() {
  const tx = await db.startTransaction().execute()
  await sql`lock table steps`.execute(tx)
  const unlock = async () => void (tx.isRolledBack || (await tx.rollback().execute()))
  onTestFinished(unlock)
  return unlock
}

function createRoutes({ engines, media, ...options }) {
  const images = createMediaRoute(createCatalogue(engines, media).images)
  // Compiled at once, as that is the way that could differ from the GraphQL specification's.
  const usual = { db: counted, log, calls: ownHub.calls, compileAfter: 0, policy: { statementTimeoutMs: 120_000 } }
  return { graphql: createApi({ ...usual, engines, media, ...options }), images }
}

/** Serves these engines, and not the built-in ones, for the rest of the test. */
export function useEngines(engines, media = new Map()) {
  routes = createRoutes({ engines, media })
}

/** Serves an API with these options for the rest of the test. */
export function useOptions(options) {
  routes = createRoutes({ ...builtIn, ...options })
}

/** One database and one server for a whole test file, emptied before each test. */
export function serveApi() {
  let database
  beforeAll(async () => {
    database = await createTestDatabase()
    db = database.db
    counted = db.withPlugin({
      transformQuery({ node }) {
        seen.statements++
        return node
      },
      async transformResult({ result }) {
        interruptions.shift()?.()
        if (!isEmbedded) await Promise.all(changes)
        return result
      },
    })
    standard = createRoutes(builtIn)
    server = createServer((request, response) =>
      routes[request.url.startsWith('/media/') ? 'images' : 'graphql'](request, response),
    ).listen(0, '127.0.0.1')
    await once(server, 'listening')
    url = `http://127.0.0.1:${server.address().port}/graphql`
  })

  afterAll(async () => {
    server.close()
    server.closeAllConnections()
    await database.stop()
  })

  beforeEach(async () => {
    Object.assign(seen, { statements: 0, logged: [] })
    routes = standard
    const tables = `chain lobbies participants contributions steps randomness_requests settlements claims refunds
      listings games tokens observations replays replay_divergences stuck_lobbies
      keeper keeper_queues keeper_keys keeper_transactions duties gas_spend`.split(/\s+/)
    await sql.raw(tables.map((table) => `delete from ${table};`).join('')).execute(db)
    await db.updateTable('cursors').set({ position: 0n, rewindTo: null }).execute()
  })

  afterEach(async () => {
    vi.unstubAllEnvs()
    interruptions.length = 0
    await changesMade()
  })
}

export function post(body: RequestInit['body'], headers = {}): Promise<Response> {
  return fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body,
    duplex: 'half',
  })
}

export async function ask(query: string, variables?: object) {
  return JSON.parse(await (await post(JSON.stringify({ query, variables }))).text())
}

export async function read(query: string, variables?: object) {
  const { data, errors } = await ask(query, variables)
  expect(errors).toBeUndefined()
  return data
}

export const readLobby = async (fields: string) => (await read(`{ lobby(id: 1) { ${fields} } }`)).lobby
export const codeOf = async (query: string, variables?: object) =>
  (await ask(query, variables)).errors?.[0].extensions.code
