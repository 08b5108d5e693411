import { once } from 'node:events'
import { connect } from 'node:net'
import { zeroHash } from 'viem'
import { describe, expect, it, onTestFinished } from 'vitest'
import { WebSocket } from 'ws'
import { limits } from '../../api/limits/limits.js'
import { liveLimits } from '../../api/live/liveLimits.js'
import { createMetrics } from '../../cli/metrics/createMetrics.js'
import { database, live, startAnother } from './stage.js'
import { collect, until } from './startLive.js'

const LOBBY = 'subscription ($resume: String) { lobby(id: 999, resume: $resume) { reorged resume } }'
const INIT = JSON.stringify({ type: 'connection_init' })
const subscribe = (id) => JSON.stringify({ id, type: 'subscribe', payload: { query: LOBBY } })
const codeOf = async (watched) => (await watched.refusal()).extensions.code
const dial = ({ url }, options, protocol = 'graphql-transport-ws') =>
  new WebSocket(url.replace('http', 'ws'), protocol, options)

async function closeCode(socket, ...messages) {
  const closed = once(socket, 'close')
  await once(socket, 'open')
  for (const message of messages) socket.send(message)
  return (await closed)[0]
}

async function refusedUpgrade(socket) {
  const [, response] = await once(socket, 'unexpected-response')
  return [response.statusCode, JSON.parse(Buffer.concat(await response.toArray())).errors[0].extensions.code]
}

describe.each(['sse', 'ws'])('a refusal over %s', (transport) => {
  it.each([
    ['subscription { lobby(id: 1) { nonsense } }', 'GRAPHQL_VALIDATION_FAILED'],
    ['subscription { lobbies(first: 1001) { lobbies { nodes { id } } } }', 'BAD_PAGE_SIZE'],
    ['subscription { lobby(id: 1, resume: "nonsense") { resume } }', 'BAD_CURSOR'],
    ['subscription { replayDivergences(resume: "0123456789ab-0") { resume } }', 'BAD_CURSOR'],
    ['subscription { transaction(hash: "0x1234") { hash } }', 'BAD_USER_INPUT'],
    [`subscription { transaction(hash: "${zeroHash}") { hash } }`, 'TRANSACTION_NOT_INDEXED'],
  ])('of %s is %s', async (query, code) => {
    liveLimits.transactionMs = 20
    expect(await codeOf(live.watch(query, {}, transport))).toBe(code)
  })

  it('ends a subscription whose update is too large', async () => {
    const { responseBytes } = limits
    onTestFinished(() => void Object.assign(limits, { responseBytes }))
    limits.responseBytes = 20
    expect(await codeOf(live.watch(LOBBY, {}, transport))).toBe('RESPONSE_TOO_LARGE')
  })

  it('comes at the limit of subscriptions, until one ends', async () => {
    const api = await startAnother({ policy: { maxSubscriptionsPerClient: 2 } })
    const client = api.connect[transport]()
    const [first, second] = [collect(client, LOBBY), collect(client, LOBBY)]
    await Promise.all([first.next(), second.next()])
    expect(await codeOf(collect(client, LOBBY))).toBe('TOO_MANY_SUBSCRIPTIONS')
    first.stop()
    await until(() => collect(client, LOBBY).next())
  })
})

describe('a subscription', () => {
  it("starts afresh, as after a reorg, from another database's `resume` or one from the future", async () => {
    const { resume } = await live.watch(LOBBY, { resume: '' }).next()
    for (const foreign of ['0123456789ab-0', resume.replace(/\d+$/, '999999')]) {
      expect(await live.watch(LOBBY, { resume: foreign }).next()).toEqual({ reorged: true, resume })
    }
  })

  it('is refused to a client that takes no stream', async () => {
    const response = await fetch(`${live.url}?${new URLSearchParams({ query: LOBBY })}`, {
      headers: { accept: 'application/json' },
    })
    expect(response.status).toBe(406)
    expect((await response.json()).errors[0].message).toContain('text/event-stream')
  })

  it('is counted in /metrics, and leaves nothing running', async () => {
    const { route } = createMetrics(database.db)
    const scrape = () => new Promise((end) => route({}, { writeHead: () => ({ end }) }))
    const counts = async () =>
      [...(await scrape()).matchAll(/^potkeeper_api_subscriptions\S+ (\S+)/gm)].map((m) => m[1])
    const all = ['sse', 'ws', 'ws'].map((transport) => live.watch(LOBBY, {}, transport))
    await Promise.all(all.map((one) => one.next()))
    expect(await counts()).toEqual(['1', '2'])
    expect(live.seen.reads).toBe(1)
    for (const one of all) one.stop()
    await expect.poll(counts).toEqual(['0', '0'])

    // Another process's looks are the clock here.
    const clock = await startAnother()
    await clock.watch(LOBBY).next()
    const { looks } = live.seen
    await clock.settled()
    expect(live.seen.looks).toBe(looks)
  })
})

describe('an event stream', () => {
  it('keeps no place for a request that was pipelined behind another', async () => {
    const api = await startAnother({ policy: { maxSubscriptionsPerClient: 1 } })
    const { port } = new URL(api.url)
    const request = `GET /graphql?query=${encodeURIComponent(LOBBY)} HTTP/1.1\r\nHost: here\r\nAccept: text/event-stream\r\n\r\n`
    const socket = connect(Number(port), '127.0.0.1').on('error', () => {})
    socket.resume().write(request.repeat(3))
    await new Promise((closed) => socket.once('close', closed))
    await until(() => api.watch(LOBBY, {}, 'sse').next())
  })

  it('has heartbeats, and the headers that a page and a proxy need', async () => {
    liveLimits.heartbeatMs = 5
    const headers = { accept: 'text/event-stream', origin: 'https://game.example' }
    const response = await fetch(`${live.url}?${new URLSearchParams({ query: LOBBY })}`, { headers })
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'content-type': 'text/event-stream; charset=utf-8',
      'access-control-allow-origin': 'https://game.example',
      'x-accel-buffering': 'no',
    })
    let text = ''
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      text += chunk
      if (text.includes('}\n\n:\n\n:\n\n')) break
    }
    expect(text).toMatch(/}\n\n:\n\n:\n\n/)
  })
})

describe('a websocket', () => {
  it('runs queries too', async () => {
    const answer = collect(live.connect.ws(), '{ status { chainId } }')
    expect(Number((await answer.next()).chainId)).toBe(31337)
    await until(() => expect(answer.isComplete).toBe(true))
  })

  it.each([
    ['what is no message', ['{'], 4400],
    ["a server's message", [INIT, '{"type":"connection_ack"}'], 4400],
    ['an operation before its init', [subscribe('1')], 4401],
    ['an id that is in use', [INIT, subscribe('1'), subscribe('1')], 4409],
    ['a second init', [INIT, INIT], 4429],
    ['a message that is too large', [' '.repeat(100_001)], 1009],
  ])('is closed for %s', async (_, messages, code) => {
    expect(await closeCode(dial(live), ...messages)).toBe(code)
  })

  it('is closed for another protocol, a late init, a missed heartbeat and a flood of pings', async () => {
    expect(await closeCode(dial(live, {}, 'graphql-ws'))).toBe(4406)
    const strict = await startAnother({ policy: { maxRps: 1 } })
    expect(await closeCode(dial(strict), INIT, ...Array(100).fill('{"type":"ping"}'))).toBe(1013)
    liveLimits.initMs = 10
    expect(await closeCode(dial(live))).toBe(4408)
    Object.assign(liveLimits, { initMs: 60_000, heartbeatMs: 10 })
    expect(await closeCode(dial(live, { autoPong: false }), INIT)).toBe(1006)
  })

  it('has a limit of operations', async () => {
    liveLimits.operationsPerSocket = 1
    const client = live.connect.ws()
    await collect(client, LOBBY).next()
    expect(await codeOf(collect(client, '{ __typename }'))).toBe('TOO_MANY_SUBSCRIPTIONS')
  })

  it('is refused to another origin, and past the limit even if it is idle', async () => {
    const api = await startAnother({ policy: { corsOrigins: ['https://game.example'], maxSubscriptionsPerClient: 2 } })
    expect(await refusedUpgrade(dial(api, { origin: 'https://other.example' }))).toEqual([403, 'ORIGIN_NOT_ALLOWED'])
    for (const origin of ['https://game.example', new URL(api.url).origin]) await once(dial(api, { origin }), 'open')
    expect(await refusedUpgrade(dial(api))).toEqual([429, 'TOO_MANY_SUBSCRIPTIONS'])
  })
})
