import { pino } from 'pino'
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { LeaseLost, tryLease } from '../../db/leases.js'
import { recordAudit } from '../../replay/audit/recordAudit.js'
import { recordShortfalls } from '../../replay/audit/recordShortfalls.js'
import { createTestDatabase } from '../../test/support/database.js'
import { startReceiver } from '../../test/support/startReceiver.js'
import { createTroubles, HUB, KEY, TOKEN } from '../../test/support/troubles.js'
import { composeMessage, mayCompose } from './composeMessage.js'
import { deliverNext } from './deliverNext.js'
import { raiseNotices } from './raiseNotices.js'
import { runNotifier } from './runNotifier.js'
import { watches } from './watches.js'

let database, db, troubles, receiver, lease, logged
const log = pino({ level: 'trace' }, { write: (line) => logged.push(line) })

beforeAll(async () => {
  database = await createTestDatabase()
  db = database.db
  troubles = createTroubles(db)
})
beforeEach(async () => {
  logged = []
  receiver = await startReceiver()
  await troubles.clear()
  lease = await tryLease({ db, role: 'by hand', seconds: 600, log })
})
afterEach(() => receiver.stop())
afterAll(() => database.stop())

const deliver = (options) => deliverNext({ db, lease, url: receiver.url, log, ...options })
const outbox = () => db.selectFrom('webhookMessages').selectAll().orderBy('createdAt').execute()

async function look(kind) {
  const watch = watches.find((one) => one.kind === kind)
  await raiseNotices(db, watch)
  await composeMessage(db, HUB, watch)
}

/** Returns what runs some SQL, lets time pass, takes one turn of the notifier, and gives the bodies that it sent. */
const turnsOf =
  (kind) =>
  async (statements = '', after = '1 minute') => {
    await troubles.age(after)
    if (statements) await troubles.run(statements)
    const before = receiver.taken.length
    await look(kind)
    while (await deliver());
    return receiver.taken.slice(before)
  }

describe('a divergence', () => {
  const turn = turnsOf('DIVERGENCE')

  it('is told once, though a reorg moves it, and another in its lobby is told too', async () => {
    await troubles.diverge(7)
    const [body] = await turn()
    expect(body).toMatchObject({ ...HUB, kind: 'DIVERGENCE', count: 1, notices: [{ lobbyId: '7', step: 8 }] })
    expect(body.text).toContain('Lobby 7 diverged at step 8 (STATE), in boards.1.0.')
    expect(await turn('delete from replay_divergences')).toEqual([])
    await troubles.diverge(7, 7, { offset: 50 })
    expect(await turn('', '30 days')).toEqual([])
    await troubles.diverge(7, 7, { offset: 60, step: 9 })
    await troubles.diverge(7, 7, { offset: 61, step: 9 })
    expect(await turn()).toMatchObject([{ count: 1, notices: [{ step: 9 }] }])
  })

  it('of a tournament names it, and is told apart from that of another', async () => {
    await troubles.diverge(7, 8)
    const [body] = await turn('update replay_divergences set tournament_id = lobby_id, lobby_id = 0, step = 2')
    expect(body).toMatchObject({ count: 2, notices: [{ tournamentId: '7' }, { tournamentId: '8' }] })
    expect(body.text).toContain('Tournament 7 diverged in round 2 (STATE)')
  })

  it('is not told if it was cured', async () => {
    await troubles.diverge(7)
    expect(await turn('update replay_divergences set resolved_at = now()')).toEqual([])
  })

  it('shares one request with 4,999 others', async () => {
    await troubles.diverge(1, 5000)
    const [body, ...more] = await turn()
    expect([body.count, body.notices.length, more]).toEqual([5000, 100, []])
    expect(body.text).toMatch(/^5000 divergences.*\nLobby 1 (.*\n){10}And 4990 more\./)
    expect(await turn()).toEqual([])
  })

  it('that comes every second makes 19 messages in an hour, and waits five minutes at most', () => {
    const times = []
    for (let now = 0; now < 3600; now++) {
      const secondsSinceLast = times.length > 0 ? now - times.at(-1) : null
      if (mayCompose({ count: times.length, secondsSinceLast, isUndelivered: false })) times.push(now)
    }
    expect(times.slice(0, 4)).toEqual([0, 2, 6, 14])
    expect([times.length, times.at(-1) - times.at(-2)]).toEqual([19, 300])
  })
})

describe('a stuck pot', () => {
  const turn = turnsOf('STUCK_POT')

  it('is told once for each state, and again only after an hour away', async () => {
    await troubles.run(`insert into tokens values ('${TOKEN}', 1, 'USDC', 3)`)
    await troubles.stick(4)
    expect(await turn()).toMatchObject([{ text: expect.stringContaining('Lobby 4 holds 1.5 USDC. It reverts.') }])
    expect(await turn("update lobbies set state_digest = '0x02'")).toEqual([])
    expect(await turn("update stuck_lobbies set state_digest = '0x02'", '50 minutes')).toEqual([])
    expect(await turn('', '2 hours')).toEqual([])
    expect(await turn('update lobbies set step = 4')).toHaveLength(1)
    await turn('delete from stuck_lobbies')
    await turn('', '61 minutes')
    await troubles.stick(4)
    expect(await turn()).toHaveLength(1)
  })

  it('cannot ping, format or overflow a chat by its token or its reason', async () => {
    await troubles.run(`insert into tokens values ('${TOKEN}', 1, '<!channel> @everyone', 255)`)
    for (let id = 1; id <= 12; id++) {
      await troubles.stick(id, { held: 2n ** 255n, reason: `*[x](x.example)* http://node/K3Y\n${'🎲'.repeat(500)}` })
    }
    const [{ text, content, notices, ...flags }] = await turn()
    expect(text + notices.flatMap(Object.values).join()).not.toMatch(/[<>@*[\]]|x\.example|K3Y/)
    expect(text).toMatch(/^12 pots are stuck.*\nLobby 1 holds .*＜!channel＞.*\nAnd 11 more\./)
    expect(content).toBe(text)
    expect(content.length).toBeLessThanOrEqual(2000)
    expect(flags).toMatchObject({ mrkdwn: false, allowed_mentions: { parse: [] } })
  })
})

describe('a key', () => {
  it('that is low is told once while it hovers, and again after it was funded', async () => {
    const turn = turnsOf('LOW_BALANCE')
    const at = (balance, after) => turn(`update keeper_keys set balance = ${balance}`, after)
    await troubles.keep(100)
    expect(await turn()).toEqual([])
    expect(await at(99)).toMatchObject([{ notices: [{ address: KEY, balance: '99', lowBalance: '100' }] }])
    for (const balance of [50, 101, 99, 124, 0]) expect(await at(balance)).toEqual([])
    expect(await at(125)).toEqual([])
    expect(await at(99)).toHaveLength(1)
    await at(101)
    await at(101, '61 minutes')
    expect(await at(99)).toHaveLength(1)
  })

  it('that was retired is not told of', async () => {
    await troubles.keep(0)
    expect(await turnsOf('LOW_BALANCE')("update keeper_keys set seen_at = now() - interval '1 hour'")).toEqual([])
  })

  it('that someone else uses is told once for each spell, even if no notifier ran then', async () => {
    const turn = turnsOf('KEY_USED_ELSEWHERE')
    const used = (ago) => `update keeper_keys set used_elsewhere_at = now() - interval '${ago}'`
    await troubles.keep()
    expect(await turn(used('2 days'))).toEqual([])
    expect(await turn(used('3 hours'))).toMatchObject([{ notices: [{ address: KEY }] }])
    for (let turns = 0; turns < 2; turns++) expect(await turn()).toEqual([])
    expect(await turn(used('0'))).toHaveLength(1)
    expect(await turn(used('0'), '50 minutes')).toEqual([])
    for (let turns = 0; turns < 2; turns++) expect(await turn('', '61 minutes')).toEqual([])
    expect(await turn(used('0'))).toHaveLength(1)
  })
})

it('tells of a spent budget once, though each hour frees some, and again for a raised one', async () => {
  const turn = turnsOf('BUDGET_SPENT')
  await troubles.keep()
  expect(await turn()).toEqual([])
  await troubles.spend(899)
  expect(await turn()).toEqual([])
  expect(await turn('update gas_spend set cost = 950')).toMatchObject([{ notices: [{ daySpend: '950' }] }])
  expect(await turn('update gas_spend set cost = 800')).toEqual([])
  expect(await turn('update gas_spend set cost = 990', '1 hour')).toEqual([])
  expect(await turn('update keeper set day_budget = 2000')).toEqual([])
  expect(await turn('update gas_spend set cost = 1990')).toHaveLength(1)
})

describe('a failed audit', () => {
  const turn = turnsOf('FAILED_AUDIT')
  let block = 0n
  const audit = (...subjects) =>
    recordAudit(db, {
      block: ++block,
      findingCount: subjects.length,
      findings: subjects.map((subject) => ({ subject })),
    })

  it('of the command is told again only if it finds something else, or passed meanwhile', async () => {
    await audit()
    expect(await turn()).toEqual([])
    await audit('lobby 1')
    expect(await turn()).toMatchObject([{ text: expect.stringContaining('1 difference from the hub at block 2') }])
    await audit('lobby 1', 'lobby 1')
    expect(await turn()).toEqual([])
    await audit('lobby 1', 'lobby 2')
    expect(await turn()).toHaveLength(1)
    await audit()
    await audit('lobby 1', 'lobby 2')
    await audit()
    expect(await turn()).toHaveLength(1)
  })

  it('of the running check is told again only after ten minutes of solvency', async () => {
    const short = [{ token: TOKEN, balance: 5n, toPlayers: 6n, fees: 1n }]
    async function check(balances, after) {
      await troubles.age(after)
      await recordShortfalls(db, balances)
      return turn('', '0')
    }
    expect(await check(short, '0')).toMatchObject([{ text: expect.stringContaining(`5 of ${TOKEN}, and owes 7.`) }])
    expect(await check(short, '1 day')).toEqual([])
    expect(await check([], '1 minute')).toEqual([])
    expect(await check(short, '1 minute')).toEqual([])
    expect(await check([], '11 minutes')).toEqual([])
    expect(await check(short, '1 minute')).toHaveLength(1)
  })
})

describe('delivery', () => {
  beforeEach(async () => {
    await troubles.diverge(1)
    await look('DIVERGENCE')
  })

  it('outlasts faults with one body, waits longer each time, follows no redirect and never shows the URL', async () => {
    const cases = [
      [[500, {}, receiver.url], 'answered HTTP 500', 1],
      ['hang', 'did not answer within 1000 ms', 2],
      ['reset', 'cannot be reached (ECONNRESET)', 4],
      [[307, { location: '/elsewhere' }], 'answered HTTP 307, and no redirect is followed', 8],
      [[429, { 'retry-after': '50' }], 'answered HTTP 429', 50],
    ]
    for (const [fault, problem, seconds] of cases) {
      receiver.faults.push(fault)
      await deliver(fault === 'hang' && { timeoutMs: 1000 })
      expect(await outbox()).toMatchObject([{ problem, deliveredAt: null }])
      expect(logged.at(-1)).toContain(`tried again in ${seconds} s`)
      if (seconds === 50) expect(await deliver()).toBe(false)
      await troubles.age(`${seconds} seconds`)
    }
    while (await deliver());
    expect(receiver.taken).toMatchObject([{ id: (await outbox())[0].id }])
    expect(new Set(receiver.requests.map(({ path, body }) => path + body)).size).toBe(1)
    expect(logged.join()).not.toMatch(/T0K3N|127\.0\.0\.1/)
  })

  it('sends a password in the URL as basic authentication', async () => {
    await deliver({ url: receiver.url.replace('//', '//ops:p%40ss@') })
    expect(receiver.requests[0].headers.authorization).toBe(`Basic ${btoa('ops:p@ss')}`)
  })

  it('gathers what comes during an outage, and gets past a body that is always refused', async () => {
    await troubles.diverge(2, 3)
    await troubles.age('59 minutes')
    await look('DIVERGENCE')
    expect(await outbox()).toHaveLength(1)
    receiver.faults.push([400])
    expect(await turnsOf('DIVERGENCE')('', '2 minutes')).toMatchObject([{ count: 2 }])
  })

  it('is left to the new leader by one that lost its lease, but for a request that is under way', async () => {
    const answer = receiver.hold()
    const underWay = deliver()
    await expect.poll(() => receiver.requests).toHaveLength(1)
    await troubles.run('delete from leases')
    await expect(deliver()).rejects.toThrow(LeaseLost)
    expect(await deliver({ lease: await tryLease({ db, role: 'by hand', seconds: 600, log }) })).toBe(false)
    answer()
    await underWay
    expect(await outbox()).toMatchObject([{ attempts: 1, deliveredAt: expect.any(Date) }])
  })
})

it('tells each thing once with three notifiers, and across a stop in the middle of a request', async () => {
  const options = { ...HUB, db, url: receiver.url, leaseSeconds: 10, pollMs: 20, log }
  function start() {
    const stop = new AbortController()
    const running = Promise.all([1, 2, 3].map(() => runNotifier(options, stop.signal)))
    return () => {
      stop.abort()
      return running
    }
  }
  const answer = receiver.hold()
  await troubles.diverge(1)
  let stop = start()
  await expect.poll(() => receiver.requests).toHaveLength(1)
  const stopped = stop()
  answer()
  await stopped

  await troubles.age('1 minute')
  await troubles.keep(0)
  stop = start()
  await expect.poll(() => receiver.taken.length).toBeGreaterThan(1)
  await stop()
  expect(receiver.requests.map(({ body }) => JSON.parse(body).kind)).toEqual(['DIVERGENCE', 'LOW_BALANCE'])
})
