import { existsSync, readFileSync, statSync, truncateSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { descendantsOf, stillRunning } from './outside/processes.js'
import { abi, seatPlayers } from './outside/seatPlayers.js'
import { connectTo } from './outside/startPlainAnvil.js'
import { createCli, graphql } from './support/cli.js'

// One data folder lives through all of these, in order.

const cli = createCli()
const inFolder = (name) => cli.path('.potkeeper', name)
let dev
beforeAll(async () => {
  dev = await cli.startDev()
})
afterAll(cli.close)

const ask = (query) => graphql(dev.stack.graphqlUrl, query)
const lobbiesIn = async (phase, fields) =>
  (await ask(`{ lobbies(where: { phase: ${phase} }) { nodes { ${fields} } } }`)).lobbies.nodes

async function expectCleanStop(signal) {
  const children = descendantsOf(dev.pid)
  expect(children.length).toBeGreaterThanOrEqual(2)
  expect((await dev.stop(signal)).code).toBe(0)
  expect(stillRunning(children)).toEqual([])
  expect(existsSync(inFolder('dev.json'))).toBe(false)
}

describe('dev with its bots', () => {
  it.each([['dev', '--chain-port', '0'], ['run']])(
    'refuses a second `%s` on its folder, and goes on',
    async (...args) => {
      const { rpcUrl, hub } = dev.stack
      const { code, stderr } = await cli.run(args, { RPC_URL: rpcUrl, HUB_ADDRESS: hub })
      expect(stderr).toMatch(/^The data folder .* is in use by another Potkeeper\..*\n$/)
      expect(code).toBe(2)
      expect(JSON.parse(readFileSync(inFolder('dev.json'), 'utf8'))).toEqual(dev.stack)
      expect((await ask('{ status { hub } }')).status).toEqual({ hub })
    },
  )

  it('is found by `status` and `migrate`', async () => {
    const { hub, keeper, token } = dev.stack
    const [text, json, migrate] = await Promise.all(
      [['status'], ['status', '--json'], ['migrate']].map((args) => cli.run(args)),
    )
    expect(text.stdout).toMatch(new RegExp(`^Hub +${hub} on chain 31337$`, 'm'))
    expect(text.stdout).toMatch(new RegExp(`^Keeper +${keeper}: [\\d.]+ for gas$`, 'm'))
    expect(JSON.parse(json.stdout)).toMatchObject({
      hub,
      queue: { waiting: expect.any(Number) },
      tokens: [{ token, hubBalance: expect.stringMatching(/^\d+$/) }],
    })
    expect(migrate.stdout).toBe('The database is up to date.\n')
    expect([text.code, json.code, migrate.code]).toEqual([0, 0, 0])
  })

  it('comes to show a paid winner, a forfeit by the keeper, a refund and a divergence', async () => {
    async function seen() {
      const resolved = await lobbiesIn(
        'RESOLVED',
        'settlement { winner remaining } steps { nodes { actor livenessAction } }',
      )
      const steps = resolved.flatMap(({ steps }) => steps.nodes)
      return {
        winner: resolved.some(({ settlement }) => settlement.winner && settlement.remaining === '0'),
        forfeit: steps.some(({ actor, livenessAction }) => livenessAction === 'FORFEIT' && actor === dev.stack.keeper),
        refund: (await lobbiesIn('CANCELLED', 'refunds { totalCount }')).some(({ refunds }) => refunds.totalCount > 0),
        divergence: (await ask('{ replayDivergences { totalCount } }')).replayDivergences.totalCount > 0,
      }
    }
    await expect.poll(seen, { interval: 500 }).toEqual({ winner: true, forfeit: true, refund: true, divergence: true })
  })

  it('prints a query that works', async () => {
    const [, url, body] = await dev.waitFor(/curl (\S+) .* -d '(.*)'/)
    const { lobbies } = await graphql(url, JSON.parse(body).query)
    expect(lobbies.nodes[0]).toMatchObject({ settlement: { fee: expect.stringMatching(/^\d+$/) } })
  })

  it('stops on SIGINT with exit 0, and leaves no child', () => expectCleanStop('SIGINT'))
})

describe('its folder afterwards', () => {
  it('still serves `status` and `migrate`', async () => {
    const status = await cli.run(['status', '--json'])
    expect(JSON.parse(status.stdout)).toMatchObject({
      hub: dev.stack.hub,
      ready: false,
      tokens: [{ hubBalance: null }],
    })
    expect(await cli.run(['migrate', '--json'])).toMatchObject({ code: 0, stdout: '{"applied":[]}\n' })
  })

  it('resumes at once after kill -9, with its history, its clock and an open request for randomness', async () => {
    dev = await cli.startDev(['--no-bots'])
    const killed = dev
    const history = await lobbiesIn('CANCELLED', 'id refunds { nodes { transactionHash } }')
    expect(history).not.toEqual([])
    const children = descendantsOf(killed.pid)

    // With the keeper frozen, the request that starts this match stays open.
    process.kill(killed.pid, 'SIGSTOP')
    const { match, timestamp } = await (async () => {
      const client = connectTo(killed.stack.rpcUrl)
      await client.increaseTime({ seconds: 86_400 })
      return { match: await seatPlayers(killed.stack), timestamp: (await client.getBlock()).timestamp }
    })().finally(() => killed.stop('SIGKILL'))
    dev = await cli.startDev(['--no-bots', '--chain-port', new URL(killed.stack.rpcUrl).port])

    expect(stillRunning(children)).toEqual([])
    expect(dev.stack.hub).toBe(killed.stack.hub)
    expect((await connectTo(dev.stack.rpcUrl).getBlock()).timestamp).toBeGreaterThanOrEqual(timestamp)
    expect(await lobbiesIn('CANCELLED', 'id refunds { nodes { transactionHash } }')).toEqual(
      expect.arrayContaining(history),
    )
    await expect.poll(() => match.read('phase', dev.stack.graphqlUrl)).toEqual({ phase: 'WAITING_PLAYER_ACTION' })
  })

  it('stops on SIGTERM with exit 0, and leaves no child', () => expectCleanStop('SIGTERM'))

  it('recovers from a chain.json that was cut short, and follows the chain that it goes back to', async () => {
    const { hub } = dev.stack
    truncateSync(inFolder('chain.json'), statSync(inFolder('chain.json')).size >> 1)
    dev = await cli.startDev(['--no-bots'])
    expect(dev.output.stderr).toContain('chain.json is damaged')
    expect(dev.stack.hub).toBe(hub)

    const match = await seatPlayers(dev.stack, { table: 1 })
    await expect
      .poll(() => match.read('phase replay { status }'))
      .toEqual({ phase: 'WAITING_PLAYER_ACTION', replay: { status: 'VERIFIED' } })
    async function isInStep() {
      const [, digest] = await match.client.readContract({ address: hub, abi, functionName: 'logTail' })
      return (await ask('{ status { digest } }')).status.digest === digest
    }
    await expect.poll(isInStep).toBe(true)
  })
})
