import { pino } from 'pino'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { adminRoutes } from '../../cli/admin/adminRoutes.js'
import { checkRedis } from '../../cli/checkRedis.js'
import { readSettings } from '../../cli/readSettings.js'
import { bindDatabase } from '../../db/bindDatabase.js'
import { createCli } from '../support/cli.js'
import { createTestDatabase } from '../support/database.js'
import { startRedis } from '../support/redis.js'

const ADMIN_TOKEN = 'a-token-for-the-board'
let database, cli

beforeAll(async () => {
  database = await createTestDatabase()
  cli = createCli({ DATABASE_URL: database.url })
})
afterAll(() => cli.close().finally(database.stop))

async function warningsOf(work) {
  const warnings = []
  await work(pino({ level: 'warn' }, { write: (line) => warnings.push(JSON.parse(line).msg) }))
  return warnings
}

describe('/admin/queues', () => {
  it('is not there without a token', async () => {
    const url = await cli.start(['run', '--roles', 'api']).url()
    for (const path of ['', '/api/queues']) {
      expect((await fetch(`${url}/admin/queues${path}`, { headers: { authorization: 'Bearer ' } })).status).toBe(404)
    }
  })

  it('lets in only the token, in a process with no keeper, and outlives its Redis', async () => {
    let redis = await startRedis()
    onTestFinished(() => redis.stop())
    const run = cli.start(['run', '--roles', 'replay'], { ADMIN_TOKEN, REDIS_URL: redis.url, LOG_LEVEL: 'trace' })
    const board = `${await run.url()}/admin/queues`
    const authorization = `Bearer ${ADMIN_TOKEN}`
    const ask = (path, method = 'GET', headers = { authorization }) => fetch(board + path, { method, headers })
    const paused = async () => (await (await ask('/api/queues')).json()).queues?.map(({ isPaused }) => isPaused)

    expect(await (await ask('')).json()).toEqual({
      error: expect.stringContaining('No indexer has used this database'),
    })
    await bindDatabase(database.db, { chainId: 1, hub: `0x${'ab'.repeat(20)}` })
    for (const path of ['', '/api/queues', '/static/images/logo.svg']) {
      const refused = await ask(path, 'GET', { authorization: 'Bearer wrong' })
      expect([refused.status, refused.headers.get('www-authenticate')]).toEqual([401, 'Basic realm="Potkeeper"'])
      expect((await ask(path)).status).toBe(200)
    }
    expect((await ask('/api/queues/moves/pause', 'PUT', {})).status).toBe(401)
    expect((await ask('/api/queues/moves/pause', 'PUT', { authorization, origin: 'https://a.test' })).status).toBe(403)
    expect((await ask(`/queue/%E0${ADMIN_TOKEN}`)).status).toBe(400)
    expect(await paused()).toEqual([false, false])

    // A pause that was answered with an error must not happen later.
    await redis.stop()
    expect((await ask('/api/queues/moves/pause', 'PUT')).status).toBe(503)
    redis = await startRedis([], redis.port)
    expect((await ask('/api/queues/payments/pause', 'PUT')).status).toBe(200)
    expect(await paused()).toEqual([false, true])

    const { code, stdout, stderr } = await run.stop()
    expect([code, stdout]).toEqual([0, ''])
    expect(stderr).toContain('%E0[hidden]')
    expect(stderr).not.toContain(ADMIN_TOKEN)
  })

  it.each([
    ['short', '0.0.0.0', 1],
    ['short', '127.0.0.1', 0],
    ['short', '::1', 0],
    [ADMIN_TOKEN, '0.0.0.0', 0],
  ])('with the token %s and the host %s, gives %i warnings', async (token, HOST, count) => {
    const settings = readSettings({ ADMIN_TOKEN: token, HOST })
    const warnings = await warningsOf((log) => adminRoutes({ settings, log, defer() {} }, database))
    expect(warnings).toEqual(Array(count).fill(expect.stringContaining('ADMIN_TOKEN has fewer than 16 characters')))
  })
})

describe('checkRedis', () => {
  it.each([
    ['never evicts', [], 0],
    ['may evict, and refuses CONFIG', ['--maxmemory-policy', 'volatile-lru', '--rename-command', 'CONFIG', ''], 1],
  ])('warns only if need be of a Redis that %s', async (_case, args, count) => {
    const redis = await startRedis(args)
    onTestFinished(redis.stop)
    const warning = expect.stringContaining('may evict keys, as its maxmemory-policy is volatile-lru')
    expect(await warningsOf((log) => checkRedis(redis.url, log))).toEqual(Array(count).fill(warning))
  })
})
