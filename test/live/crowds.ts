import { fork } from 'node:child_process'
import { once } from 'node:events'
import { get } from 'node:http'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { WebSocket } from 'ws'
import { liveLimits } from '../../api/live/liveLimits.js'
import { createCli } from '../support/cli.js'
import { database, live, openBones, restartRoles, startAnother } from './stage.js'
import { until } from './startLive.js'

setFlagsFromString('--expose-gc')
const collectGarbage = runInNewContext('gc')
const CROWD = 5000

function heapUsed() {
  collectGarbage()
  return process.memoryUsage().heapUsed
}
const timers = () => process.getActiveResourcesInfo().filter((name) => name === 'Timeout').length
const connections = ({ server }) => new Promise((resolve) => server.getConnections((_, count) => resolve(count)))
/** One write, where an event makes several. */
const change = (id, values) => database.db.updateTable('lobbies').set(values).where('id', '=', id).execute()

function gather(api, query, size) {
  const crowd = fork(new URL('crowdMain.mjs', import.meta.url), [api.url, query, String(size)], { execArgv: [] })
  onTestFinished(() => void crowd.kill())
  return {
    heard: async () => (await once(crowd, 'message'))[0],
    async leave() {
      crowd.disconnect()
      await expect.poll(() => connections(api)).toBe(0)
    },
  }
}

/** Clients that subscribe, and then read nothing until they are resumed. */
const stalled = {
  async sse({ url }, query, hear) {
    const request = get(`${url}?${new URLSearchParams({ query })}`, { headers: { accept: 'text/event-stream' } })
    const [response] = await once(request, 'response')
    return response
      .on('error', () => {})
      .on('data', hear)
      .pause()
  },
  async ws({ url }, query, hear) {
    const socket = new WebSocket(url.replace('http', 'ws'), 'graphql-transport-ws')
    await once(socket, 'open')
    socket.send('{"type":"connection_init"}')
    socket.send(JSON.stringify({ id: '1', type: 'subscribe', payload: { query } }))
    socket.on('message', hear).pause()
    return socket
  },
}

describe('a crowd', () => {
  it('costs one read and one serialisation for each change, and gives its memory back', async () => {
    const id = await openBones()
    await restartRoles({ roles: [] })
    onTestFinished(() => restartRoles())
    liveLimits.heartbeatMs = 60_000
    const api = await startAnother({ policy: { maxRps: 0, maxSubscriptionsPerClient: CROWD } })
    const query = `subscription { lobby(id: ${id}) { resume lobby { pot phase seats waits { kind dueAt } } } }`
    const warmUp = gather(api, query, 250)
    await warmUp.heard()
    await warmUp.leave()
    const before = { heap: heapUsed(), timers: timers(), reads: api.seen.reads }

    const crowd = gather(api, query, CROWD)
    expect(await crowd.heard()).toEqual({ pot: '0', messages: CROWD })
    expect(api.seen.reads - before.reads).toBe(1)
    const held = heapUsed() - before.heap

    const stringify = vi.spyOn(JSON, 'stringify')
    const figures = []
    for (const pot of [1, 2, 3]) {
      const [{ reads, statements }, heard, startedAt] = [api.seen, crowd.heard(), performance.now()]
      await change(id, { pot: BigInt(pot) })
      expect(await heard).toEqual({ pot: String(pot), messages: CROWD * (pot + 1) })
      figures.push({ statements: api.seen.statements - statements, ms: Math.round(performance.now() - startedAt) })
      expect(api.seen.reads - reads).toBe(1)
    }
    expect(stringify.mock.calls.filter(([value]) => value?.pot && value.seats)).toHaveLength(3)
    stringify.mockClear()
    stringify.mockRestore()
    for (const { statements } of figures) expect(statements).toBeLessThan(10)

    await crowd.leave()
    await expect.poll(timers).toBeLessThanOrEqual(before.timers)
    await expect.poll(() => heapUsed() - before.heap).toBeLessThan(held / 20)
    if (process.env.TEST_LOG_LEVEL) console.info({ held, kept: heapUsed() - before.heap, figures })
  })
})

describe('a result', () => {
  it('is kept for newcomers, unless it is large', async () => {
    liveLimits.keptMs = 0
    const id = await openBones()
    await change(id, { config: `0x${'0'.repeat(liveLimits.keptBytes)}` })
    const join = (field) => live.watch(`subscription { lobby(id: ${id}) { lobby { ${field} } } }`).next()
    await Promise.all([join('pot'), join('config')])
    await live.settled()
    const { reads } = live.seen
    await join('pot')
    expect(live.seen.reads).toBe(reads)
    await join('config')
    expect(live.seen.reads).toBe(reads + 1)
  })
})

describe.each(['sse', 'ws'])('a client that stops reading its %s', (transport) => {
  // Each update is more than a socket's buffers take.
  const config = `0x${'0'.repeat(2_000_000)}`
  const copies = Array.from({ length: 6 }, (_, index) => `copy${index}: config`).join(' ')
  const large = (id) => `subscription { lobby(id: ${id}) { lobby { ${copies} pot } } }`

  it('holds up nobody, has nothing queued, and then gets the latest state', async () => {
    const id = await openBones()
    await change(id, { config })
    const small = live.watch(`subscription { lobby(id: ${id}) { lobby { pot } } }`)
    await small.next()
    const [accepted, chunks] = [once(live.server, 'connection'), []]
    const client = await stalled[transport](live, large(id), (data) => chunks.push(data))
    const [socket] = await accepted
    await expect.poll(() => socket.writableLength).toBeGreaterThan(config.length)
    for (const pot of [1, 2, 3, 4]) {
      await change(id, { pot: BigInt(pot) })
      expect(await small.next()).toEqual({ lobby: { pot: String(pot) } })
    }
    client.resume()
    await expect.poll(() => chunks.slice(-2).join('').slice(-30)).toContain('"pot":"4"')
    expect(chunks.join('').match(/"pot":"\d"/g)).toEqual(['"pot":"0"', '"pot":"4"'])
  })

  it('is dropped in the end', async () => {
    liveLimits.sendMs = 100
    const id = await openBones()
    await change(id, { config })
    const accepted = once(live.server, 'connection')
    await stalled[transport](live, large(id), () => {})
    const [socket] = await accepted
    await expect.poll(() => socket.destroyed).toBe(true)
    expect(live.seen.reads).toBe(1)
  })
})

describe('potkeeper run', () => {
  it('serves subscriptions apart from the indexer, and closes them at SIGTERM', async () => {
    const id = await openBones()
    const cli = createCli({ DATABASE_URL: database.url })
    onTestFinished(cli.close)
    const service = cli.start(['run', '--roles', 'api'])
    const api = { url: `${await service.url()}/graphql` }
    const query = `subscription { lobby(id: ${id}) { lobby { pot } } }`
    const heard = []
    const [stream, socket] = await Promise.all(
      Object.values(stalled).map((open) => open(api, query, (data) => heard.push(String(data)))),
    )
    const ends = [once(stream.resume(), 'end'), once(socket, 'close')]
    socket.resume()
    await change(id, { pot: 7n })
    await until(() => expect(heard.join('').match(/"pot":"7"/g)).toHaveLength(2))

    expect(await service.stop()).toMatchObject({ code: 0 })
    expect((await Promise.all(ends))[1][0]).toBe(1001)
    expect(heard.join('')).not.toContain('complete')
  })
})
