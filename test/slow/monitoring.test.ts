import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import pg from 'pg'
import { parseEther } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { devKey } from '../../devnet/devKeys.js'
import { devTokenAbi } from '../../engine/index.js'
import { queries, rules } from '../monitoring/readMonitoring.js'
import { createCli } from '../support/cli.js'
import { playedHistory } from '../support/playedHistory.js'
import { deployPushflip, seatPushflip } from '../support/pushflip.js'
import { caughtUp } from '../support/roles.js'
import { startReceiver } from '../support/startReceiver.js'
import { playKnockOut, scriptedStep } from '../support/traffic.js'
import { createTroubles } from '../support/troubles.js'

// One installation meets each trouble in turn. It needs `promtool`, which Debian's `prometheus` package has.
let history, chain, database, receiver, cli, keeper, watcher, workers

beforeAll(async () => {
  ;[history, receiver] = await Promise.all([playedHistory(), startReceiver()])
  ;({ chain, database } = history)
  keeper = privateKeyToAccount(chain.keeperKey).address.toLowerCase()
  cli = createCli({
    DATABASE_URL: database.url,
    RPC_URL: chain.rpcUrl,
    HUB_ADDRESS: chain.hub,
    WEBHOOK_URL: receiver.url,
    POLL_INTERVAL_MS: '100',
    LEASE_SECONDS: '3',
    LOG_LEVEL: 'trace',
  })
})
afterAll(async () => {
  await cli.close()
  receiver.stop()
  await history.stop()
})

const told = (kind) => () => receiver.taken.filter((body) => body.kind === kind).flatMap(({ notices }) => notices)
const scrape = async (service) => (await fetch(`${await service.url()}/metrics`)).text()
const startWorkers = () => cli.start(['run', '--roles', 'workers'], { KEEPER_PRIVATE_KEY: chain.keeperKey })

function promtool(args, input = '') {
  const { error, status, stdout, stderr } = spawnSync('promtool', args, { input, encoding: 'utf8' })
  if (error) throw new Error('promtool is not on the PATH. `.ci/run` shows how to get it.', { cause: error })
  expect(status, stdout + stderr).toBe(0)
  return stdout + stderr
}

describe('the webhook', () => {
  it('tells of a divergence from a process with no key, and keeps its id through a 500, a hang and a crash', async () => {
    receiver.faults.push([500, {}, receiver.url], 'hang')
    const first = cli.start(['run'])
    await expect.poll(() => receiver.requests).toHaveLength(2)
    const { stderr } = await first.stop('SIGKILL')
    expect(stderr).toContain('The webhook answered HTTP 500')
    expect(stderr).not.toContain('T0K3N')

    await createTroubles(database.db).age('1 minute')
    watcher = cli.start(['run'])
    await expect.poll(told('DIVERGENCE')).toMatchObject([{ lobbyId: String(history.lobbies.drifted), step: 8 }])
    expect(receiver.requests.map(({ body }) => JSON.parse(body))).toEqual([1, 2, 3].map(() => receiver.taken[0]))
  })

  it('repeats none after a reorg that brings it back in another block, or after a rebuild', async () => {
    const seat = () => chain.seatBones({ game: chain.games.bonesDrifted })
    const [reorged, last] = [await seat(), await seat()]
    const id = await chain.client.snapshot()
    await playKnockOut(chain, history.mocks, reorged)
    await expect.poll(told('DIVERGENCE')).toHaveLength(2)

    await chain.client.revert({ id })
    await chain.client.mine({ blocks: 20 })
    await playKnockOut(chain, history.mocks, reorged)
    await caughtUp(chain, database)
    expect(await cli.run(['rebuild'])).toMatchObject({ code: 0 })
    const found = database.db.selectFrom('replayDivergences').select('blockNumber').where('lobbyId', '=', reorged)
    expect((await found.executeTakeFirstOrThrow()).blockNumber).toBeGreaterThan(
      BigInt(told('DIVERGENCE')()[1].blockNumber),
    )

    await playKnockOut(chain, history.mocks, last)
    await expect.poll(() => told('DIVERGENCE')().at(-1).lobbyId).toBe(String(last))
    expect(told('DIVERGENCE')()).toHaveLength(3)
  })

  it('tells of a drained hub, and once of two audits that fail alike', async () => {
    await chain.client.setBalance({ address: chain.hub, value: parseEther('1') })
    await chain.write(chain.hub, chain.token, devTokenAbi, 'transfer', [chain.owner, 5n])
    await caughtUp(chain, database)
    // The running check comes at the start, and then only every 30 s.
    await watcher.stop()
    watcher = cli.start(['run'])
    await expect.poll(told('FAILED_AUDIT')).toMatchObject([{ check: chain.token }])
    for (let runs = 0; runs < 2; runs++) {
      expect(await cli.run(['audit'], { WEBHOOK_URL: '' })).toMatchObject({ code: 1 })
      await expect.poll(told('FAILED_AUDIT')).toMatchObject([{ check: chain.token }, { check: 'command' }])
    }
  })

  it('tells of a stuck pot, a low key, a spent budget and a key that someone else uses', async () => {
    const silent = await chain.open(chain.owner, { game: history.mocks.scripted })
    await chain.writeHub(chain.players[0], 'enterLobby', silent, 7000n, '0x')
    await chain.writeHub(chain.owner, 'startLobby', silent, scriptedStep('IN_PROGRESS'))
    await chain.client.setBalance({ address: keeper, value: parseEther('0.04') })
    await chain.passTime(3700)
    writeFileSync(cli.path('potkeeper.config.mjs'), 'export default { keeper: { dayBudget: 1n } }')
    workers = startWorkers()
    await expect.poll(told('STUCK_POT')).toMatchObject([{ lobbyId: String(silent), held: '7000', kind: 'NO_WAY_ON' }])
    await expect.poll(told('LOW_BALANCE')).toMatchObject([{ address: keeper, balance: String(parseEther('0.04')) }])
    await expect.poll(told('BUDGET_SPENT')).toEqual([{ daySpend: '0', dayBudget: '1' }])

    await workers.stop()
    await chain.client.sendTransaction({ account: privateKeyToAccount(chain.keeperKey), to: chain.owner })
    workers = startWorkers()
    await expect.poll(told('KEY_USED_ELSEWHERE')).toEqual([{ address: keeper }])
    const counts = ['DIVERGENCE', 'FAILED_AUDIT', 'STUCK_POT', 'LOW_BALANCE', 'BUDGET_SPENT'].map(
      (kind) => told(kind)().length,
    )
    expect(counts).toEqual([3, 2, 1, 1, 1])
  })
})

describe('what real processes serve', () => {
  let pages, dealing
  const dealer = privateKeyToAccount(devKey('dealer')).address.toLowerCase()
  const startDealer = () => cli.start(['run', '--roles', 'workers'], { DEALER_PRIVATE_KEY: devKey('dealer') })
  /** Each series, as its metric's name and the names of its labels. */
  const served = () =>
    [...pages.join('\n').matchAll(/^(\w+)(\{.*\})? \S+$/gm)].map(([, name, labels = '']) => ({
      name,
      labels: [...labels.matchAll(/(\w+)="/g)].map(([, label]) => label),
    }))

  beforeAll(async () => {
    // A counter has no series until it counts, and this indexer has met no reorg yet.
    const id = await chain.client.snapshot()
    await chain.seatBones()
    await caughtUp(chain, database)
    await chain.client.revert({ id })
    await chain.client.mine({ blocks: 5 })

    // A dealer has no series until it has run, and none of its stakes until it has a table.
    await chain.equip(dealer)
    await seatPushflip(chain, { game: await deployPushflip(chain), dealer, dealerSeconds: 3000 })
    dealing = startDealer()
  })

  it('passes promtool’s lint, and has no secret', async () => {
    await expect.poll(() => scrape(watcher)).toMatch(/^potkeeper_ingest_incidents_total\{kind="reorg"/m)
    await expect.poll(() => scrape(workers)).toMatch(/^potkeeper_duties_total\{/m)
    await expect.poll(() => scrape(watcher)).toMatch(/^potkeeper_agent_open_stake\{/m)
    pages = await Promise.all([scrape(watcher), scrape(workers)])
    await dealing.stop()
    for (const page of pages) expect(promtool(['check', 'metrics'], page)).toBe('')
    expect(pages.join() + watcher.output.stderr + workers.output.stderr).not.toContain('T0K3N')
  })

  it('tells of a dealer’s key that someone else has used', async () => {
    const usedAt = async () =>
      /^potkeeper_agent_key_used_elsewhere_seconds\{.*\} (\S+)$/m.exec(await scrape(watcher))[1]
    expect(await usedAt()).toBe('0')
    const { nextNonce } = await database.db
      .selectFrom('keeperKeys')
      .selectAll()
      .where('role', '=', 'DEALER')
      .executeTakeFirst()
    // Counted from the journal, as the dealer may have been stopped with a nonce taken and not sent.
    await chain.client.setNonce({ address: dealer, nonce: nextNonce + 1 })
    dealing = startDealer()
    await expect.poll(usedAt).not.toBe('0')
    await dealing.stop()
  })

  it('has every metric and label that the rules and the dashboard ask for', () => {
    const all = served()
    for (const query of [...rules.map(({ expr }) => expr), ...queries]) {
      const bare = query.replace(/".*?"|\[.*?\]/g, '')
      const grouped = [...bare.matchAll(/by \((.*?)\)/g)].flatMap(([, names]) => names.split(', '))
      const matched = [...bare.matchAll(/(\w+)=[~,}]/g)].map(([, name]) => name)
      // What is left without labels, functions and operators is metrics. Prometheus adds `up`, `job` and `instance`.
      const names =
        bare.replace(/\w* ?\b(by|on) \(.*?\)|\{.*?\}|\w+\(|\b(and|unless|up)\b/g, ' ').match(/\b[a-z]\w*/g) ?? []
      expect(names.length > 0 || query.includes('up{'), query).toBe(true)
      const series = all.filter(({ name }) => names.includes(name))
      expect(new Set(series.map(({ name }) => name)), query).toEqual(new Set(names))
      const labels = ['job', 'instance', ...series.flatMap(({ labels }) => labels)]
      expect(labels, query).toEqual(expect.arrayContaining([...grouped, ...matched]))
    }
  })

  it('is what docs/monitoring.md lists', () => {
    const [, tables] = /## Metrics(.*?)\n## /s.exec(readFileSync('docs/monitoring.md', 'utf8'))
    const listed = [...tables.matchAll(/^\| (`.*?) \|/gm)].flatMap(([, cell]) => cell.match(/\w+/g))
    const ours = [...pages.join('\n').matchAll(/^# TYPE potkeeper_(\w+)/gm)].map(([, name]) => name)
    expect(new Set(listed)).toEqual(new Set(ours))
  })
})

it('has a dashboard whose every query promtool parses', () => {
  const filled = queries.map((query) => query.replaceAll('$__rate_interval', '5m'))
  const groups = [{ name: 'dashboard', rules: filled.map((expr, index) => ({ record: `query:${index}`, expr })) }]
  writeFileSync(cli.path('queries.yml'), JSON.stringify({ groups }))
  expect(promtool(['check', 'rules', cli.path('queries.yml')])).toContain(`SUCCESS: ${queries.length} rules`)
})

it('has a runbook whose SQL and commands run', async () => {
  const runbook = readFileSync('docs/runbook.md', 'utf8')
  const statements = [...runbook.matchAll(/```sql\n(.*?)```/gs)].map(([, text]) => text)
  const commands = new Set(runbook.match(/^potkeeper .*/gm))
  expect([statements.length, commands.size]).not.toContain(0)
  // Our own pool reads every number as a whole one.
  const pool = new pg.Pool({ connectionString: database.url, max: 1 })
  await Promise.all(statements.map((statement) => pool.query(statement))).finally(() => pool.end())
  for (const command of commands) {
    const { code, stdout } = await cli.run(command.split(' ').slice(1))
    // These two report a finding.
    expect([code, stdout === ''], command).toEqual([/audit|replay/.test(command) ? 1 : 0, false])
  }
})
