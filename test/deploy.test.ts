import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { sql } from 'kysely'
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest'
import { pvpHubAbi } from '../engine/index.js'
import { abi, seatPlayers } from './outside/seatPlayers.js'
import { startPlainAnvil } from './outside/startPlainAnvil.js'
import { createCli, graphql } from './support/cli.js'
import { createTestDatabase } from './support/database.js'

/** A chain and a folder for one test, with a funded deployer. */
async function setUp(anvilArgs) {
  const anvil = await startPlainAnvil(anvilArgs)
  const deployer = await anvil.createAccount()
  const cli = createCli({ RPC_URL: anvil.rpcUrl, POLL_INTERVAL_MS: '50' })
  onTestFinished(() => cli.close().finally(anvil.stop))
  const start = (args, env) => cli.start(['deploy', ...args], { DEPLOYER_PRIVATE_KEY: deployer.key, ...env })
  async function deploy(args, env) {
    const result = await start(args, env).exited
    expect(result.code, result.stderr).toBe(0)
    return args.includes('--json') ? JSON.parse(result.stdout) : result.stdout
  }
  const sent = (blockTag = 'latest') => anvil.client.getTransactionCount({ address: deployer.address, blockTag })
  return { anvil, cli, deployer, start, deploy, sent }
}

describe('deploy, then run', () => {
  let database
  beforeAll(async () => {
    database = await createTestDatabase({ migrated: false })
  })
  afterAll(() => database?.stop())
  // Emptying a database is far quicker than making one.
  beforeEach(async () => {
    const { db } = database
    const { rows } = await sql`select nspname from pg_namespace where nspname !~ '^(pg_|information_schema)'`.execute(
      db,
    )
    for (const { nspname } of rows) await db.schema.dropSchema(nspname).cascade().execute()
    await db.schema.createSchema('public').execute()
  })

  it('keeps a match moving with the printed settings, when both have the keeper key', async () => {
    const { anvil, cli, deploy } = await setUp()
    const env = { KEEPER_PRIVATE_KEY: (await anvil.createAccount()).key, DATABASE_URL: database.url }
    const deployment = await deploy(['--dev-token', '--json'], env)
    expect(deployment.settings).toEqual({ HUB_ADDRESS: deployment.hub })
    expect(Object.keys(deployment.games)).toEqual(['bones', 'bonesDrifted', 'rps', 'jackpot', 'delve', 'pushflip'])

    const url = await cli.start(['run'], { ...env, ...deployment.settings }).url()
    const match = await seatPlayers({ ...deployment, rpcUrl: anvil.rpcUrl, graphqlUrl: `${url}/graphql` })
    await expect.poll(() => match.read('phase')).toEqual({ phase: 'WAITING_PLAYER_ACTION' })
  })

  it('only watches without a key, and delivers randomness with a keeper key that deploy never saw', async () => {
    const { anvil, cli, deploy } = await setUp()
    const printed = await deploy(['--dev-token', '--data-dir', 'my keys #1'])
    writeFileSync(cli.path('.env'), `${printed}DATABASE_URL=${database.url}`)
    expect(statSync(cli.path('my keys #1', 'randomness.key')).mode & 0o777).toBe(0o600)
    const [hub, bones, token] = ['HUB_ADDRESS=', 'bones: ', 'token: '].map(
      (label) => new RegExp(`${label}(\\w+)`).exec(printed)[1],
    )

    const watcher = cli.start(['run'])
    const graphqlUrl = `${await watcher.url()}/graphql`
    const match = await seatPlayers({ hub, token, games: { bones }, rpcUrl: anvil.rpcUrl, graphqlUrl })
    const lastOfPlayers = await anvil.client.getBlockNumber()
    await expect
      .poll(() => match.read('phase replay { status }'))
      .toEqual({ phase: 'WAITING_RANDOMNESS', replay: { status: 'VERIFIED' } })
    expect(watcher.output.stderr).toContain('only watches')
    expect((await watcher.stop()).code).toBe(0)
    expect(await anvil.client.getBlockNumber()).toBe(lastOfPlayers)

    const url = `${await cli.start(['run'], { KEEPER_PRIVATE_KEY: (await anvil.createAccount()).key }).url()}/graphql`
    await expect.poll(() => match.read('phase', url)).toEqual({ phase: 'WAITING_PLAYER_ACTION' })
    const { tokens } = await graphql(url, '{ tokens { nodes { address allowed } } }')
    expect(tokens.nodes).toEqual([{ address: token, allowed: true }])
  })
})

describe('deploy', () => {
  it('resumes after a kill with a transaction in flight, and sends nothing twice', async () => {
    const { anvil, start, deploy, sent } = await setUp(['--no-mining'])
    const first = start(['--json'])
    await expect.poll(() => sent('pending')).toBe(1)
    await anvil.client.mine({ blocks: 1 })
    await expect.poll(() => sent('pending')).toBe(2)
    await first.stop('SIGKILL')

    const second = start(['--json'])
    await second.waitFor(/Resuming/)
    await anvil.client.mine({ blocks: 1 })
    await anvil.client.setAutomine(true)
    const { code, stdout } = await second.exited
    expect(code).toBe(0)
    const resumed = await sent()

    const uninterrupted = await deploy(['--json'])
    // A chain gets its batcher once.
    expect(await sent()).toBe(2 * resumed - 1)
    expect(uninterrupted.hub).not.toBe(JSON.parse(stdout).hub)
  })

  it('stops for a deployer with no gas money, and goes on once it has some', async () => {
    const { anvil, deployer, start, deploy, sent } = await setUp()
    await anvil.client.setBalance({ address: deployer.address, value: 0n })
    const { code, stderr } = await start([]).exited
    expect(stderr).toBe(
      `The deployer ${deployer.address} cannot pay for the hub. Fund it and run this again: it resumes.\n`,
    )
    expect([code, await sent()]).toEqual([2, 0])

    await anvil.client.setBalance({ address: deployer.address, value: 10n ** 20n })
    expect(await deploy([])).toMatch(/^HUB_ADDRESS=0x\w{40}$/m)
  })

  it("lists the config's games, and sends nothing while one of them is wrong", async () => {
    const { anvil, cli, start, deploy, sent } = await setUp()
    const configure = (games) =>
      writeFileSync(cli.path('potkeeper.config.ts'), `export default ${JSON.stringify({ games })}`)
    const artifact = JSON.parse(readFileSync('.cache/forge/out/Jackpot.sol/Jackpot.json', 'utf8'))
    writeFileSync(cli.path('Raffle.json'), JSON.stringify(artifact))
    writeFileSync(cli.path('Reverts.json'), JSON.stringify({ ...artifact, bytecode: '0x5f5ffd' }))
    const raffle = { contract: 'Raffle.json' }

    for (const [wrong, message] of [
      [{ rps: raffle }, /^games.rps.contract: rps is a built-in game/],
      [{ 'a\nHUB_ADDRESS=0': raffle }, /games.a HUB_ADDRESS=0: must be named with up to 64 letters/],
      [{ lost: { contract: 'Lost.sol' } }, /games.lost.contract: there is no file \S+Lost.sol/],
      [{ broken: { contract: 'Reverts.json' } }, /^The constructor of broken fails/],
    ]) {
      configure({ raffle, ...wrong })
      expect(await start([]).exited).toMatchObject({ code: 2, stderr: expect.stringMatching(message) })
    }
    expect(await sent()).toBe(0)

    configure({ daily: raffle, weekly: raffle, rps: { keeper: { maxSkips: 0 } } })
    const { hub, token, games } = await deploy(['--dev-token', '--json'])
    expect(Object.keys(games)).toEqual([
      'bones',
      'bonesDrifted',
      'rps',
      'jackpot',
      'daily',
      'weekly',
      'delve',
      'pushflip',
    ])
    expect(new Set(Object.values(games)).size).toBe(8)
    expect(await anvil.client.getCode({ address: games.weekly })).toBe(artifact.deployedBytecode.object)
    const isListed = (game) =>
      anvil.client.readContract({ address: hub, abi: pvpHubAbi, functionName: 'games', args: [game] })
    for (const game of Object.values(games)) expect(await isListed(game)).toContain(true)
    expect(await isListed(token)).not.toContain(true)
  })

  it('on a public chain, offers the hub to --owner, lists --token, and leaves out what is for local ones', async () => {
    const { anvil, deployer, start, deploy, sent } = await setUp(['--chain-id', '8453'])
    const [owner, keeper, { address: token }] = await Promise.all([1, 2, 3].map(() => anvil.createAccount()))
    const env = { KEEPER_PRIVATE_KEY: keeper.key }
    const refusals = [['--dev-token'], ['--owner', keeper.address], ['--token', token]].map(
      (args) => start(args, env).exited,
    )
    expect(await Promise.all(refusals)).toMatchObject(
      [/^--dev-token is for local chains/, /must own nothing/, /^--token \w+ has no code on chain 8453/].map(
        (message) => ({ code: 2, stderr: expect.stringMatching(message) }),
      ),
    )
    expect(await sent()).toBe(0)

    await anvil.client.setCode({ address: token, bytecode: '0x00' })
    const deployment = await deploy(['--owner', owner.address, '--token', token, '--json'], env)
    expect(deployment).toMatchObject({ chainId: 8453, token, owner: owner.address })
    expect(Object.keys(deployment.games)).toEqual(['bones', 'rps', 'jackpot', 'delve'])
    const read = (functionName, ...args) =>
      anvil.client.readContract({ address: deployment.hub, abi, functionName, args })
    expect((await read('owner')).toLowerCase()).toBe(deployer.address)
    expect((await read('pendingOwner')).toLowerCase()).toBe(owner.address)
    expect(await read('tokens', token)).toBe(true)
  })
})
