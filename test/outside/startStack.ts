import { randomBytes } from 'node:crypto'
import pg from 'pg'
import { createCli } from '../support/cli.js'
import { startPlainAnvil } from './startPlainAnvil.js'

async function createDatabase(serverUrl, defer) {
  const name = `potkeeper_test_${randomBytes(8).toString('hex')}`
  const server = new pg.Client(serverUrl)
  await server.connect()
  defer(() => server.end())
  await server.query(`create database ${name}`)
  defer(() => server.query(`drop database ${name} with (force)`))
  return Object.assign(new URL(serverUrl), { pathname: `/${name}` }).href
}

async function startEmbedded(defer) {
  const cli = createCli()
  defer(cli.close)
  const { stack } = await cli.startDev(['--no-bots'])
  return { ...stack, urls: [new URL(stack.graphqlUrl).origin] }
}

async function startSplit(defer, serverUrl, REDIS_URL) {
  const anvil = await startPlainAnvil(['--block-time', '1', '--mixed-mining'])
  defer(anvil.stop)
  const DATABASE_URL = await createDatabase(serverUrl, defer)
  // A new deployer gives a new hub, and so a queue that no other run has used.
  const [deployer, keeper] = [await anvil.createAccount(), await anvil.createAccount()]
  const cli = createCli({ RPC_URL: anvil.rpcUrl, KEEPER_PRIVATE_KEY: keeper.key })
  defer(cli.close)
  const deployed = await cli.run(['deploy', '--dev-token', '--json'], { DEPLOYER_PRIVATE_KEY: deployer.key })
  if (deployed.code !== 0) throw new Error(deployed.stderr)
  const deployment = JSON.parse(deployed.stdout)
  const env = { HUB_ADDRESS: deployment.hub, DATABASE_URL, REDIS_URL, POLL_INTERVAL_MS: '50' }
  const roles = ['api', 'indexer', 'replay', 'workers']
  const urls = await Promise.all(roles.map((role) => cli.start(['run', '--roles', role], env).url()))
  return { ...deployment, rpcUrl: anvil.rpcUrl, graphqlUrl: `${urls[0]}/graphql`, urls }
}

/**
 * The whole system: `potkeeper dev`, or, given `TEST_DATABASE_URL` and `TEST_REDIS_URL`, a process for each role on
 * those servers. `urls` has one entry a process. `defer` takes what to undo, last first.
 */
export function startStack(defer) {
  const { TEST_DATABASE_URL, TEST_REDIS_URL } = process.env
  return TEST_DATABASE_URL && TEST_REDIS_URL
    ? startSplit(defer, TEST_DATABASE_URL, TEST_REDIS_URL)
    : startEmbedded(defer)
}
