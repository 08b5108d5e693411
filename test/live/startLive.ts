import { once } from 'node:events'
import { createServer } from 'node:http'
import { createClient as createSseClient } from 'graphql-sse'
import { createClient as createWsClient } from 'graphql-ws'
import { pino } from 'pino'
import { expect, vi } from 'vitest'
import { WebSocket } from 'ws'
import { createApi } from '../../api/createApi.js'
import { ownHub } from '../../chain/hubAccess.js'
import { createListener } from '../../db/notifications.js'
import { builtInEngines } from '../../engine/index.js'

export const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 })

/** What a subscription of a stock client has been given. `next` takes its updates one by one. */
export function collect(client, query, variables) {
  const seen = { results: [], error: undefined, isComplete: false }
  const stop = client.subscribe(
    { query, variables },
    {
      next: (result) => seen.results.push(result),
      error: (error) => Object.assign(seen, { error }),
      complete: () => Object.assign(seen, { isComplete: true }),
    },
  )
  let taken = 0
  async function next() {
    await until(() => expect(seen.error ?? seen.results[taken]).toBeDefined())
    expect(seen.error).toBeUndefined()
    const { data, errors } = seen.results[taken++]
    expect(errors).toBeUndefined()
    return Object.values(data)[0]
  }
  /** SSE gives a refusal as a result, and graphql-ws as an error. */
  async function refusal() {
    await until(() => expect(seen.error ?? seen.isComplete).toBeTruthy())
    return (seen.error ?? seen.results.at(-1).errors)[0]
  }
  return Object.assign(seen, { stop, next, refusal, untaken: () => seen.results.slice(taken) })
}

/**
 * An API process of its own on a test database. `seen` counts its `looks` for changes, its `reads` of a
 * subscription and all its other `statements`. A statement that `seen.failing` matches throws.
 */
export async function startLive({ db, url: databaseUrl }, { hears = true, port = 0, ...options } = {}) {
  const seen = { looks: 0, reads: 0, statements: 0, logged: [], failing: undefined }
  const log = pino({}, { write: (line) => seen.logged.push(JSON.parse(line)) })
  const counted = db.withPlugin({
    transformQuery({ node }) {
      const text = node.sqlFragments?.join('') ?? ''
      if (seen.failing?.test(text)) throw new Error('The secret cause')
      seen[text.includes('pg_current_snapshot') ? 'looks' : 'statements']++
      if (text.includes('potkeeper_migrations')) seen.reads++
      return node
    },
    transformResult: async ({ result }) => result,
  })
  const listener = hears ? createListener(databaseUrl, log) : undefined
  const standard = { engines: builtInEngines, media: new Map(), calls: ownHub.calls }
  const api = createApi({ db: counted, log, listener, ...standard, ...options })
  const server = createServer(api).on('upgrade', api.upgrade).listen(port, '127.0.0.1', 8192)
  await once(server, 'listening')
  const url = `http://127.0.0.1:${server.address().port}/graphql`
  const clients = []
  const keep = (client) => clients[clients.push(client) - 1]
  const connect = {
    sse: (more) => keep(createSseClient({ url, retryAttempts: 0, ...more })),
    ws: (more) =>
      keep(createWsClient({ url: url.replace('http', 'ws'), webSocketImpl: WebSocket, retryAttempts: 0, ...more })),
  }
  async function close() {
    await api.close()
    server.close().closeAllConnections()
    await listener?.close()
  }
  return {
    url,
    seen,
    server,
    connect,
    close,
    watch: (query, variables, transport = 'sse') => collect(connect[transport](), query, variables),
    /** Until two whole looks in a row have led to no read. */
    async settled() {
      await until(async () => {
        const { looks, reads } = seen
        await until(() => expect(seen.looks).toBeGreaterThan(looks + 2))
        expect(seen.reads).toBe(reads)
      })
    },
    async stop() {
      await Promise.allSettled(clients.map((client) => client.dispose()))
      await close()
    },
  }
}
