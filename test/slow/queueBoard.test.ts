import { readFileSync } from 'node:fs'
import { encodeAbiParameters, parseAbiParameters, zeroAddress } from 'viem'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { connect } from '../../db/connect.js'
import { lobbyPhases } from '../../engine/index.js'
import { startRpcProxy } from '../faults/startRpcProxy.js'
import { launchBrowser } from '../support/browser.js'
import { log, mockArtifact, startTestChain } from '../support/chain.js'
import { createCli, graphql } from '../support/cli.js'
import { createTestDatabase } from '../support/database.js'
import { startRedis } from '../support/redis.js'

// An operator's day with the built command: the board, GraphQL and `status`, over a real keeper.

const ADMIN_TOKEN = 'secret'
const RPC_KEY = 'a-key-of-the-provider'
const until = (read) => expect.poll(read, { timeout: 30_000 })

describe.each(['the embedded database', 'the test database', 'a Redis that may evict'])(
  'with queues on %s',
  (backend) => {
    const onRedis = backend.includes('Redis')
    let chain, proxy, database, redis, cli, run, url, game, alice, bob

    beforeAll(async () => {
      chain = await startTestChain()
      ;[alice, bob] = chain.players
      game = await chain.deployMock('ScriptedGame')
      await chain.writeHub(chain.owner, 'setGame', game, true, zeroAddress)
      proxy = await startRpcProxy(chain.rpcUrl)
      if (!backend.includes('embedded')) database = await createTestDatabase()
      if (onRedis) redis = await startRedis(['--maxmemory-policy', 'allkeys-lru'])
      cli = createCli({ DATABASE_URL: database?.url, REDIS_URL: redis?.url })
      const settings = { RPC_URL: `${proxy.url}/${RPC_KEY}`, HUB_ADDRESS: chain.hub, POLL_INTERVAL_MS: '100' }
      run = cli.start(['run'], { ...settings, KEEPER_PRIVATE_KEY: chain.keeperKey, ADMIN_TOKEN })
      url = await run.url()
    })

    afterAll(async () => {
      await cli?.close()
      proxy?.stop()
      await Promise.all([chain?.stop(), database?.stop(), redis?.stop()])
    })

    async function board(method, path) {
      const headers = { authorization: `Bearer ${ADMIN_TOKEN}` }
      const response = await fetch(`${url}/admin/queues/api${path}`, { method, headers })
      const text = await response.text()
      expect(response.ok, text).toBe(true)
      return text && JSON.parse(text)
    }
    const ask = (query) => graphql(`${url}/graphql`, query)
    async function dutiesOf(lobbyId) {
      const attempts = 'attempts { nodes { status reason gasUsed gasCost transactionHash } }'
      return (
        await ask(`{ duties(where: { lobbyId: ${lobbyId} }) { nodes { id kind why status reason ${attempts} } } }`)
      ).duties.nodes
    }
    async function staked(options = {}) {
      const lobbyId = await chain.open(alice, { game, ...options })
      await chain.writeHub(alice, 'enterLobby', lobbyId, 1000n, '0x')
      return lobbyId
    }
    const failedJobs = async () => (await board('GET', '/queues?activeQueue=payments&status=failed')).queues[1].jobs

    /** Until the keeper has put off the open duty as it would after many tries, so that only a retry can send it. */
    async function restForHours() {
      const databaseUrl = database?.url ?? JSON.parse(readFileSync(cli.path('.potkeeper/database.json'))).databaseUrl
      const db = connect(databaseUrl, log)
      onTestFinished(() => db.destroy())
      async function rest() {
        const duty = await db
          .updateTable('duties')
          .set({ attempts: 20 })
          .where('closedAt', 'is', null)
          .returning('retryAt')
          .executeTakeFirst()
        return duty.retryAt - Date.now()
      }
      await until(rest).toBeGreaterThan(3_600_000)
    }

    it('holds payments while they are paused, and sends them once they are resumed', async () => {
      await board('PUT', '/queues/payments/pause')
      const lobbyId = await staked()
      await chain.writeHub(alice, 'cancelLobby', lobbyId, '0x')
      const queues = async () => (await ask('{ keeper { queues { waiting paused } } }')).keeper?.queues
      await until(queues).toMatchObject([{ paused: false }, { paused: true, waiting: 1 }])
      expect((await cli.run(['status'])).stdout).toMatch(/^Queue +payments: PAUSED, with 1 waiting/m)
      expect(await dutiesOf(lobbyId)).toMatchObject([{ kind: 'refund', status: 'DUE', attempts: { nodes: [] } }])

      await board('PUT', '/queues/payments/resume')
      await until(() => dutiesOf(lobbyId)).toMatchObject([{ status: 'DONE' }])
      const [attempt] = (await dutiesOf(lobbyId))[0].attempts.nodes
      const { gasUsed, effectiveGasPrice } = await chain.client.getTransactionReceipt({ hash: attempt.transactionHash })
      expect(attempt).toMatchObject({ gasUsed: String(gasUsed), gasCost: String(gasUsed * effectiveGasPrice) })
      expect((await ask('{ keeper { daySpend } }')).keeper.daySpend).toBe(attempt.gasCost)
    })

    it("shows a blacklisted winner's payout as failed, and sends it when it is retried", async () => {
      const token = await chain.deployMock('BlacklistToken')
      const list = (listed) =>
        chain.write(alice, token, mockArtifact('BlacklistToken').abi, 'setBlacklisted', [bob, listed])
      await chain.writeHub(chain.owner, 'setToken', token, true)
      await chain.equip(alice, token)
      const lobbyId = await staked({ stakeToken: token })
      await list(true)
      const step = ['0x', lobbyPhases.indexOf('RESOLVED'), false, [bob]]
      await chain.writeHub(
        alice,
        'startLobby',
        lobbyId,
        encodeAbiParameters(parseAbiParameters('(bytes, uint8, bool, address[])'), [step]),
      )

      await until(() => dutiesOf(lobbyId)).toMatchObject([
        { kind: 'payout', status: 'REFUSED', why: expect.any(String) },
      ])
      const [{ id }] = await dutiesOf(lobbyId)
      expect((await ask('{ keeper { failures { nodes { id } } } }')).keeper.failures.nodes).toEqual([{ id }])
      await restForHours()
      await until(failedJobs).not.toEqual([])
      const [failed] = await failedJobs()
      expect(failed.data).toEqual({ dutyIds: [id] })
      const job = `/queues/payments/${failed.id}`
      for (const path of [
        job,
        `${job}/logs`,
        `${job}/flow`,
        '/queues/moves/metrics',
        '/job-schedulers',
        '/redis/stats',
      ]) {
        await board('GET', path)
      }

      await list(false)
      await board('PUT', `${job}/retry`)
      await until(() => chain.balanceOf(bob, token)).toBe(980n)
      await until(() => dutiesOf(lobbyId)).toMatchObject([
        { attempts: { nodes: [{ status: 'REFUSED' }, { status: 'DONE' }] } },
      ])
      expect((await failedJobs()).map((one) => one.id)).not.toContain(failed.id)
    })

    if (onRedis) {
      it('keeps the key in a node’s complaint out of GraphQL, `status` and the board', async () => {
        const message = `execution reverted: no credit for ${RPC_KEY} at ${proxy.url}/${RPC_KEY}`
        const isSimulation = ({ method, params }) => /^eth_(call|estimateGas)$/.test(method) && params[0].from
        proxy.fault = (request) => (isSimulation(request) ? { error: { code: 3, message } } : undefined)
        const lobbyId = await staked()
        await chain.writeHub(alice, 'cancelLobby', lobbyId, '0x')
        await until(async () => JSON.stringify(await failedJobs())).toContain('no credit')
        const told = [await dutiesOf(lobbyId), await failedJobs(), await cli.run(['status'])].map((one) =>
          JSON.stringify(one),
        )
        proxy.fault = undefined
        for (const text of told) expect(text).toContain('no credit for [hidden]')
        expect(told.join()).not.toContain(RPC_KEY)
        expect(told[0]).not.toContain(proxy.url)
      })

      it('lets a browser log in and pause a queue, and loads nothing from elsewhere', async () => {
        const browser = await launchBrowser()
        const page = await browser.newPage({
          httpCredentials: { username: 'anyone', password: ADMIN_TOKEN },
          locale: 'en-US',
        })
        const [origins, errors] = [new Set(), []]
        page.on('request', (request) => origins.add(new URL(request.url()).origin))
        page.on('console', (line) => line.type() === 'error' && errors.push(line.text()))
        await page.goto(`${url}/admin/queues`)
        await page.getByRole('link', { name: 'payments' }).first().click()
        await page.getByRole('main').getByRole('button').first().click()
        await page.getByRole('menuitem', { name: 'Pause' }).click()
        await page.getByRole('button', { name: 'Confirm' }).click()
        await until(async () => (await board('GET', '/queues')).queues).toMatchObject([
          { isPaused: false, hasWorkers: true },
          { isPaused: true, hasWorkers: true },
        ])
        expect([[...origins], errors]).toEqual([[url], []])
      })
    }

    it('has printed only its own log', async () => {
      const { code, stdout, stderr } = await run.stop()
      expect([code, stdout]).toEqual([0, ''])
      const lines = stderr.trimEnd().split('\n')
      expect(lines.filter((line) => !line.startsWith('{"level"'))).toEqual([])
      expect(lines.filter((line) => line.includes('may evict keys'))).toHaveLength(onRedis ? 1 : 0)
      expect(stderr).not.toContain(RPC_KEY)
    })
  },
)
