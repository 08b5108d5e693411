import { once } from 'node:events'
import { request } from 'node:http'
import { json } from 'node:stream/consumers'
import { describe, expect, it, onTestFinished } from 'vitest'
import { createClientOf } from '../../api/limits/createClientOf.js'
import { createGuard } from '../../api/limits/createGuard.js'
import { createRateLimit } from '../../api/limits/createRateLimit.js'
import { limits } from '../../api/limits/limits.js'
import { defaultPolicy } from '../../api/limits/policy.js'
import { addLobbies, range } from './rows.js'
import { ask, codeOf, lockSteps, post, read, seen, server, url, useOptions } from './serveApi.js'

const ping = (headers = {}) => post('{"query": "{ __typename }"}', headers)

async function expectRefusal(response, status, code) {
  expect([response.status, await response.json()]).toEqual([
    status,
    { errors: [{ message: expect.any(String), extensions: { code } }] },
  ])
}

function lower(changes) {
  const usual = { ...limits }
  Object.assign(limits, changes)
  onTestFinished(() => void Object.assign(limits, usual))
}

/** A POST whose body never ends. */
async function stall(headers = {}) {
  const client = request(url, { method: 'POST', headers: { 'content-type': 'application/json', ...headers } })
  client.on('error', () => {}).write('{"query"')
  onTestFinished(() => void client.destroy())
  const [, response] = await once(server, 'request')
  return { client, response }
}

describe('the rate of requests', () => {
  it('allows five seconds’ worth at once, and then its rate, for each client', () => {
    let now = 0
    const waitOf = createRateLimit(10, () => now)
    const served = (client) => range(100).filter(() => waitOf(client) === 0).length
    expect([served('a'), waitOf('a'), served('b')]).toEqual([50, 100, 50])
    now += 1000
    expect(served('a')).toBe(10)
    now += 3_600_000
    expect(served('a')).toBe(50)
    expect(range(10_000).map(createRateLimit(0)).some(Boolean)).toBe(false)
  })

  it.each([
    [0, 429],
    [['loopback'], 200],
  ])(
    'is refused with the time to wait, and with TRUST_PROXY=%j a forwarded address gets %i',
    async (trustProxy, status) => {
      useOptions({ policy: { maxRps: 0.2, trustProxy } })
      const from = (address) => ({ 'x-forwarded-for': address, origin: 'https://game.example' })
      expect((await ping(from('192.0.2.1'))).status).toBe(200)
      const [refused, byGet, other] = await Promise.all([
        ping(from('192.0.2.1')),
        fetch(`${url}?query={__typename}`, { headers: from('192.0.2.1') }),
        ping(from('192.0.2.2')),
      ])
      await expectRefusal(refused, 429, 'RATE_LIMITED')
      expect(Object.fromEntries(refused.headers)).toMatchObject({
        'retry-after': expect.stringMatching(/^[1-5]$/),
        'access-control-expose-headers': 'Retry-After',
      })
      expect([byGet.status, other.status]).toEqual([429, status])
    },
  )

  it.each([
    [0, '::ffff:192.0.2.1', '198.51.100.1', '192.0.2.1'],
    [1, '10.0.0.1', '203.0.113.9, 198.51.100.1', '198.51.100.1'],
    [2, '10.0.0.1', '203.0.113.9, 198.51.100.1:5000, 10.0.0.2', '198.51.100.1'],
    [['10.0.0.0/8'], '192.0.2.1', '198.51.100.1', '192.0.2.1'],
    [0, '2001:db8:0:1:2:3:4:5', '', '2001:db8:0:1::/64'],
    [1, '::1', '[2001:0DB8::7]:443', '2001:db8:0:0::/64'],
    [1, '::1', 'fe80::1%a:a:a:a:a:a:a:a:a', 'fe80:0:0:0::/64'],
    [1, '::1', 'un:known', 'un:known'],
  ])('with TRUST_PROXY=%j counts %s, forwarding for %j, as %s', (trustProxy, remoteAddress, forwarded, client) => {
    const request = { socket: { remoteAddress }, headers: { 'x-forwarded-for': forwarded } }
    expect(createClientOf(trustProxy)(request)).toBe(client)
  })
})

describe('what is in flight', () => {
  it('includes no more subscriptions than a client and the server may have', () => {
    const guard = createGuard({ ...defaultPolicy, maxSubscriptions: 2, maxSubscriptionsPerClient: 1 })
    const refusal = (status) => ({
      extensions: { code: 'TOO_MANY_SUBSCRIPTIONS', http: { status, headers: { 'retry-after': '5' } } },
    })
    const end = guard.subscribe('a')
    expect(guard.subscribe('a')).toMatchObject(refusal(429))
    guard.subscribe('b')
    end()
    end()
    expect(guard.subscribe('a')).toBeTypeOf('function')
    expect(guard.subscribe('c')).toMatchObject(refusal(503))
  })

  it('includes no body that is too slow', async () => {
    lower({ transferMs: 50 })
    const [response] = await once((await stall()).client, 'response')
    expect([response.statusCode, response.headers.connection]).toEqual([408, 'close'])
    expect(await json(response)).toMatchObject({ errors: [{ extensions: { code: 'BODY_TOO_SLOW' } }] })
  })

  it('includes no answer that its client does not read', async () => {
    lower({ transferMs: 50 })
    const client = request(url, { headers: { accept: 'text/html' } }, () => {}).on('error', () => {})
    onTestFinished(() => void client.destroy())
    client.end()
    const [{ socket }] = await once(server, 'request')
    // It would close the socket too, if the answer had been sent whole.
    const { keepAliveTimeout } = server
    onTestFinished(() => void Object.assign(server, { keepAliveTimeout }))
    server.keepAliveTimeout = 0
    await expect.poll(() => socket.destroyed).toBe(true)
  })

  it('includes only so many unfinished bodies, of a client and of all', async () => {
    lower({ bodiesInFlightPerClient: 1, bodiesInFlight: 2 })
    useOptions({ policy: { trustProxy: 1 } })
    const [first, second, third] = range(3).map((i) => ({ 'x-forwarded-for': `192.0.2.${i}` }))
    const { client, response } = await stall(first)
    await expectRefusal(await ping(first), 429, 'RATE_LIMITED')
    await stall(second)
    await expectRefusal(await ping(third), 503, 'SERVER_BUSY')
    client.destroy()
    await once(response, 'close')
    expect((await ping(first)).status).toBe(200)
  })

  it("includes only so many of one client's queries", async () => {
    lower({ queriesInFlightPerClient: 1 })
    useOptions({ policy: { trustProxy: 1 } })
    await addLobbies({})
    const unlock = await lockSteps()
    const slow = ask('{ lobbies { nodes { steps { totalCount } } } }')
    await expect.poll(() => seen.statements).toBeGreaterThan(0)
    await expectRefusal(await ping(), 429, 'RATE_LIMITED')
    expect((await ping({ 'x-forwarded-for': '192.0.2.1' })).status).toBe(200)
    await unlock()
    await slow
  })

  it('includes only so many queries', async () => {
    lower({ queriesInFlight: 1 })
    useOptions({})
    await addLobbies({})
    const unlock = await lockSteps()
    const slow = ask('{ lobbies { nodes { steps { totalCount } } } }')
    await expect.poll(() => seen.statements).toBeGreaterThan(0)
    const refused = await ping()
    await expectRefusal(refused, 503, 'SERVER_BUSY')
    expect(refused.headers.get('retry-after')).toBe('1')
    await unlock()
    expect(await slow).toEqual({ data: { lobbies: { nodes: [{ steps: { totalCount: 0 } }] } } })
    expect(await codeOf('{ __typename }')).toBeUndefined()
  })
})

describe('CORS_ORIGINS', () => {
  it('lets in its origins, the server’s own pages and programs, and no other page', async () => {
    useOptions({ policy: { corsOrigins: ['https://game.example'] } })
    for (const origin of ['https://game.example', new URL(url).origin]) {
      const { status, headers } = await ping({ origin })
      expect([status, headers.get('access-control-allow-origin'), headers.get('vary')]).toEqual([200, origin, 'Origin'])
    }
    expect(await read('{ __typename }')).toEqual({ __typename: 'Query' })
    for (const origin of ['http://game.example', 'https://game.example.org', 'null']) {
      for (const response of [await ping({ origin }), await fetch(url, { method: 'OPTIONS', headers: { origin } })]) {
        expect(response.headers.has('access-control-allow-origin')).toBe(false)
        await expectRefusal(response, 403, 'ORIGIN_NOT_ALLOWED')
      }
    }
  })

  it('answers a preflight', async () => {
    const headers = { origin: 'https://game.example', 'access-control-request-headers': 'content-type' }
    const response = await fetch(url, { method: 'OPTIONS', headers })
    expect(response.status).toBe(204)
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'access-control-allow-origin': 'https://game.example',
      'access-control-allow-headers': 'content-type',
      'access-control-allow-methods': 'GET, POST',
    })
  })
})
