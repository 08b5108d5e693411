import { once } from 'node:events'
import { createServer } from 'node:http'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { createApi } from '../../api/createApi.js'
import { bindDatabase } from '../../db/bindDatabase.js'
import { log } from '../../test/support/chain.js'
import { createTestDatabase } from '../../test/support/database.js'
import { createTroubles, HUB, KEY, TOKEN } from '../../test/support/troubles.js'
import { createDatabaseReader } from './createDatabaseReader.js'
import { createMetrics } from './createMetrics.js'

let database, troubles, metrics, server, url, onHang

beforeAll(async () => {
  database = await createTestDatabase()
  const { db } = database
  troubles = createTroubles(db)
  metrics = createMetrics(db)
  const routes = metrics.api.measure({
    '/graphql': createApi({ db, log: metrics.api.countErrors(log), engines: [], media: new Map() }),
    '/hang': () => onHang(),
    '/stream': (_, response) => response.setHeader('content-type', 'text/event-stream').write(':\n\n'),
  })
  server = createServer((request, response) => (routes[request.url.split('?')[0]] ?? metrics.route)(request, response))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  url = `http://127.0.0.1:${server.address().port}`
})
afterAll(() => {
  server.close().closeAllConnections()
  return database.stop()
})

/** Each of our series, without its prefix. */
async function scrape() {
  const text = await (await fetch(`${url}/metrics`)).text()
  const samples = [...text.matchAll(/^potkeeper_(.+) (\S+)$/gm)]
  return Object.fromEntries(samples.map(([, series, value]) => [series, Number(value.replace('Inf', 'Infinity'))]))
}

async function without(table, work) {
  await troubles.run(`alter table ${table} rename to away`)
  return work().finally(() => troubles.run(`alter table away rename to ${table}`))
}

describe('/metrics', () => {
  it('says nothing of a keeper or an audit before there was one', async () => {
    const series = await scrape()
    expect(series).toMatchObject({ database_up: 1, ready: 0, head_block: 0, stuck_lobbies: 0 })
    expect(Object.keys(series).filter((name) => /^(key|gas|queue|audit)/.test(name))).toEqual([])
  })

  it('has the replay’s lag, the divergences that stand, and who leads', async () => {
    await bindDatabase(database.db, HUB)
    await troubles.diverge(1, 3)
    await troubles.run(`update replay_divergences set resolved_at = now() where lobby_id = 1;
      update chain set log_length = 5, head_timestamp = 1000; update cursors set position = 3;
      insert into events values (4, 3, 1, 1, 940, '', '', '', '', '', '');
      insert into leases values ('replay', '', now() + interval '1 hour'), ('indexer', '', now())`)
    expect(await scrape()).toMatchObject({
      replay_lag_events: 2,
      replay_lag_seconds: 60,
      'divergences{kind="STATE"}': 2,
      'divergences{kind="FOLD"}': 0,
      'role_led{role="replay"}': 1,
      'role_led{role="indexer"}': 0,
    })
  })

  it('has the keeper’s figures, and forgets a key that was retired', async () => {
    await troubles.keep(50)
    expect(await scrape()).toMatchObject({ gas_runway_seconds: Number.POSITIVE_INFINITY, gas_budget_spent: 0 })
    await troubles.spend(900)
    await troubles.run(`update keeper set holding = 'Behind.'; update keeper_keys set used_elsewhere_at = to_timestamp(77);
      insert into keeper_queues values ('moves', 3, 2, 1, true, now());
      insert into keeper_transactions (sender, nonce, status, calls, is_payment, gas, reserved, created_at)
        values ('${KEY}', 0, 'PENDING', '[]', false, 0, 0, now() - interval '1 hour');
      insert into duties (id, lobby_id, kind, status, attempts, gas_used, updated_at, opened_at)
        values ('a', 1, 'skip', 'DUE', 0, 0, now(), now() - interval '2 hours')`)
    const key = `{address="${KEY}"}`
    expect(await scrape()).toMatchObject({
      keeper_running: 1,
      keeper_holding: 1,
      'queue_jobs{queue="moves",state="waiting"}': 3,
      'queue_jobs{queue="moves",state="failed"}': 1,
      'queue_paused{queue="moves"}': 1,
      'open_duties{status="DUE"}': 1,
      'open_duties{status="FAILED"}': 0,
      oldest_due_move_seconds: expect.closeTo(7200, -3),
      [`key_balance_wei${key}`]: 50,
      [`key_low${key}`]: 1,
      [`key_pending_transactions${key}`]: 1,
      [`key_oldest_pending_seconds${key}`]: expect.closeTo(3600, -3),
      [`key_used_elsewhere_seconds${key}`]: 77,
      gas_day_spend_wei: 900,
      gas_day_budget_wei: 1000,
      gas_budget_spent: 1,
      gas_runway_seconds: expect.closeTo(200, -2),
    })
    await troubles.run("update keeper_keys set seen_at = now() - interval '1 hour'")
    expect(Object.keys(await scrape()).join()).not.toContain(KEY)
    expect(await scrape()).toMatchObject({ gas_runway_seconds: Number.POSITIVE_INFINITY })
  })

  it('has series for 100 tokens at most, among them the most stuck and any that is short', async () => {
    for (let id = 1; id <= 105; id++) await troubles.stick(id, { token: id > 103 ? TOKEN : `0x${id}` })
    const balance = (token, surplus) => ({ token, surplus, toPlayers: 9n, fees: 0n })
    metrics.showBalances([...Array.from({ length: 200 }, (_, id) => balance(`0x${id}`, 0n)), balance(TOKEN, -1n)])
    const series = await scrape()
    const count = (name) => Object.keys(series).filter((one) => one.startsWith(`${name}{`)).length
    expect([count('stuck_value'), count('hub_solvent')]).toEqual([100, 100])
    const token = `{token="${TOKEN}"}`
    expect(series).toMatchObject({ stuck_lobbies: 105, [`stuck_value${token}`]: 3000, [`hub_solvent${token}`]: 0 })
  })

  it('answers with no old figure while the database fails', async () => {
    const series = await without('chain', scrape)
    expect(series).toMatchObject({ database_up: 0, ready: 0 })
    expect(series).not.toHaveProperty('head_block')
    expect(await scrape()).toMatchObject({ database_up: 1 })
  })

  it('answers while the database hangs', async () => {
    const figures = await database.db.transaction().execute(async (tx) => {
      await createTroubles(tx).run('lock table chain')
      return createDatabaseReader(database.db, 10)()
    })
    expect(figures.map(([name, , value]) => [name, value])).toEqual([
      ['ready', false],
      ['database_up', false],
    ])
  })

  it('counts and times requests by route, and the faults that GraphQL hides', async () => {
    const ask = async (query) => (await fetch(`${url}/graphql?query=${encodeURIComponent(query)}`)).json()
    await ask('{ lobby(id: "1") { id } }')
    await ask('{ nonsense }')
    expect(await without('lobbies', () => ask('{ lobby(id: "1") { id } }'))).toHaveProperty('errors')
    await fetch(`${url}/graphql`, { method: 'PUT' })
    const leave = new AbortController()
    await fetch(`${url}/stream`, leave)
    onHang = () => leave.abort()
    await expect(fetch(`${url}/hang`, leave)).rejects.toThrow('aborted')
    await expect.poll(scrape).toMatchObject({
      api_errors_total: 1,
      'api_requests_total{route="/graphql",status="2xx"}': 3,
      'api_requests_total{route="/graphql",status="4xx"}': 1,
      'api_requests_total{route="/graphql",status="5xx"}': 0,
      'api_request_duration_seconds_count{route="/graphql"}': 4,
      'api_requests_total{route="/hang",status="aborted"}': 1,
      'api_requests_total{route="/stream",status="2xx"}': 1,
      'api_request_duration_seconds_count{route="/stream"}': 0,
    })
  })
})
