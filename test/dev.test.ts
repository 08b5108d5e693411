import { existsSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { BATCHER_ADDRESS } from '../chain/batcher.js'
import { tournamentParts } from '../devnet/tournamentsCode.js'
import { descendantsOf, stillRunning } from './outside/processes.js'
import { abi, seatPlayers } from './outside/seatPlayers.js'
import { connectTo } from './outside/startPlainAnvil.js'
import { createCli, graphql } from './support/cli.js'

// One data folder lives through all of these, in order.

const cli = createCli()
const inFolder = (name) => cli.path('.potkeeper', name)

/** A studio's config. `hands` is rock-paper-scissors under a name that no bot knows, and `sketch` has no engine. */
function writeProject({ mark, hub = 'undefined' }) {
  const config = `
    import { rps } from 'potkeeper/engine'
    const offerings = [{ ...rps.descriptor.offerings[0], clocks: [10, 30] }]
    const engine = { ...rps, descriptor: { ...rps.descriptor, rulesId: 'hands', offerings } }
    const contract = ${JSON.stringify(resolve('.cache/forge/out/Rps.sol/Rps.json'))}
    export default { games: { hands: { engine, contract }, sketch: { contract: 'Sketch.sol' } }, hub: ${hub} }`
  writeFileSync(cli.path('potkeeper.config.ts'), config)
  writeFileSync(cli.path('Sketch.sol'), `contract Sketch { fallback() external { revert("${mark}"); } }`)
}

let dev
beforeAll(async () => {
  writeProject({ mark: 'first' })
  dev = await cli.startDev()
})
afterAll(cli.close)

const ask = (query) => graphql(dev.stack.graphqlUrl, query)
const lobbiesIn = async (phase, fields) =>
  (await ask(`{ lobbies(where: { phase: ${phase} }) { nodes { ${fields} } } }`)).lobbies.nodes

/** Bots that miss a short clock on a busy machine get their next matches one and three minutes later. */
const ENDINGS_MS = 300_000

const byKeeper = ({ actor }) => actor === dev.stack.keeper || actor === BATCHER_ADDRESS
const dutyOfStep = { START: 'START', ACTION: 'SETTLE' }

/** How each match of a game has ended, once it is paid in full and its replay agrees. */
async function endingsOf(name) {
  const { lobbies } = await ask(`{ lobbies(where: { phase: RESOLVED, game: "${dev.stack.games[name]}" }) { nodes {
    held participantCount settlement { mode } replay { status engineBuild } steps(first: 100) { nodes { kind actor livenessAction } }
  } } }`)
  return lobbies.nodes
    .filter(({ held, replay }) => held === '0' && replay.status === 'VERIFIED')
    .map(({ participantCount, settlement, replay, steps }) => ({
      engine: replay.engineBuild.split('@')[0],
      players: participantCount,
      mode: settlement.mode,
      keeper: steps.nodes.filter(byKeeper).map(({ kind, livenessAction }) => livenessAction ?? dutyOfStep[kind]),
    }))
}
const expectEndings = (name, endings) =>
  expect
    .poll(() => endingsOf(name), { interval: 500, timeout: ENDINGS_MS })
    .toEqual(expect.arrayContaining(endings.map((ending) => expect.objectContaining({ engine: name, ...ending }))))

async function expectCleanStop(signal) {
  const children = descendantsOf(dev.pid)
  expect(children.length).toBeGreaterThanOrEqual(2)
  expect((await dev.stop(signal)).code).toBe(0)
  expect(stillRunning(children)).toEqual([])
  expect(existsSync(inFolder('dev.json'))).toBe(false)
}

describe('dev with its bots', { timeout: ENDINGS_MS }, () => {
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

  it('is found by `admin`, which signs as its owner whatever hub and deployer the settings name', async () => {
    const { hub, keeper } = dev.stack
    const elsewhere = { HUB_ADDRESS: keeper, DEPLOYER_PRIVATE_KEY: '1'.repeat(64) }
    const { code, stdout, stderr } = await cli.run(['admin', 'list-operator', keeper, '--json'], elsewhere)
    expect(stderr).toContain('Using the hub of the running `dev`')
    expect([code, JSON.parse(stdout)]).toMatchObject([0, { hub, status: 'SENT' }])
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
        forfeit: steps.some((step) => step.livenessAction === 'FORFEIT' && byKeeper(step)),
        refund: (await lobbiesIn('CANCELLED', 'refunds { totalCount }')).some(({ refunds }) => refunds.totalCount > 0),
        divergence: (await ask('{ replayDivergences { totalCount } }')).replayDivergences.totalCount > 0,
      }
    }
    await expect.poll(seen, { interval: 500 }).toEqual({ winner: true, forfeit: true, refund: true, divergence: true })
  })

  it('has rock-paper-scissors played out, forfeited and abandoned, each paid and verified', () =>
    expectEndings('rps', [
      { keeper: [] },
      { keeper: ['FORFEIT'], mode: 'IMMEDIATE' },
      { keeper: ['ADVANCE'], mode: 'CLAIMABLE' },
    ]))

  it('has a Jackpot of four started by the keeper, paid and verified', () =>
    expectEndings('jackpot', [{ keeper: ['START'], players: 4, mode: 'IMMEDIATE' }]))

  it('has Delve played out by three, and abandoned by two for the keeper to skip and settle', () =>
    expectEndings('delve', [
      { players: 3, keeper: expect.not.arrayContaining(['SKIP']) },
      { players: 2, keeper: ['SKIP', 'SKIP', 'SETTLE', 'SETTLE'] },
    ]))

  it("has the config's game played and stalled on a contract of its own, and verified by its engine", async () => {
    const { games } = dev.stack
    expect(Object.keys(games)).toEqual([
      'bones',
      'bonesDrifted',
      'rps',
      'jackpot',
      'hands',
      'sketch',
      'delve',
      'pushflip',
    ])
    expect(games.hands).not.toBe(games.rps)
    await expectEndings('hands', [{ keeper: [] }, { keeper: ['FORFEIT'] }])
  })

  it('has its bots play a tournament to the end, and another open or under way', async () => {
    const statuses = async () => (await ask('{ tournaments { nodes { status } } }')).tournaments.nodes
    const wanted = [{ status: 'FINISHED' }, { status: expect.toBeOneOf(['OPEN', 'DRAWING', 'PLAYING']) }]
    await expect.poll(statuses, { interval: 500, timeout: ENDINGS_MS }).toEqual(expect.arrayContaining(wanted))
  })

  it('names the console first, and offers a visitor each game that has an engine', async () => {
    const [, url] = await dev.waitFor(/is ready\.\s+Console +(\S+)/)
    expect((await fetch(url)).headers.get('content-type')).toMatch(/^text\/html/)
    const { games } = await (await fetch(new URL('dev/tables', url))).json()
    expect(games.map(({ id }) => id)).toEqual(['bones', 'rps', 'jackpot', 'hands', 'delve', 'pushflip'])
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

  it('is not taken by `admin` for a running stack, even with the dev.json of a killed one', async () => {
    writeFileSync(inFolder('dev.json'), JSON.stringify(dev.stack))
    const stderr = 'Set RPC_URL and HUB_ADDRESS, or start `potkeeper dev`.\n'
    expect(await cli.run(['admin', 'show'])).toMatchObject({ code: 2, stderr })
  })

  it("deploys a changed contract anew and nothing else, keeps old matches, and ignores the config's hub", async () => {
    const before = dev.stack.games
    const hub = "{ name: 'theirs', build: '1', toEvents: () => [], calls: {}, readLobby() {} }"
    writeProject({ mark: 'second', hub })
    dev = await cli.startDev(['--no-bots'])
    const { games } = dev.stack
    expect(games).toEqual({ ...before, sketch: expect.not.stringMatching(before.sketch) })
    const listed = async () => (await ask('{ games { nodes { address } } }')).games.nodes.map(({ address }) => address)
    const { draw } = tournamentParts(dev.stack.tournaments)
    await expect.poll(listed).toEqual([...Object.values(before), draw, games.sketch])
    await expectEndings('hands', [{ keeper: [] }])
  })

  it('resumes at once after kill -9, with its history, its clock and an open request for randomness', async () => {
    const killed = dev
    await expect.poll(async () => (await lobbiesIn('CANCELLED', 'held')).filter(({ held }) => held !== '0')).toEqual([])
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
    expect(dev.stack).toMatchObject({ hub: killed.stack.hub, games: killed.stack.games })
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
