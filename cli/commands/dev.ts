import { setTimeout as sleep } from 'node:timers/promises'
import { type Address, type Hex, numberToHex, parseEther } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import { sampleQuery } from '../../api/sampleQuery.js'
import { addressOf } from '../../chain/addresses.js'
import { blsKey, deriveRandomnessSecret } from '../../chain/blsKey.js'
import { createRpc } from '../../chain/createRpc.js'
import { deckVerifierBytecode } from '../../circuits/generated/bytecode.js'
import { anotherHub, readBinding } from '../../db/bindDatabase.js'
import type { Db } from '../../db/connect.js'
import { runBots } from '../../devnet/bots/runBots.js'
import { tablesFor } from '../../devnet/bots/tablesFor.js'
import { fixturesFor } from '../../devnet/bots/tournaments/fixtures.js'
import { runTournaments } from '../../devnet/bots/tournaments/runTournaments.js'
import { createDeployer, type DeployJournal } from '../../devnet/createDeployer.js'
import { type Deployment, deployContracts } from '../../devnet/deployContracts.js'
import { devKey } from '../../devnet/devKeys.js'
import { fundAgents } from '../../devnet/fundAgents.js'
import { loadGames } from '../../devnet/loadGames.js'
import { startDevChain } from '../../devnet/startDevChain.js'
import { createVisitorTables } from '../../devnet/visitors/createVisitorTables.js'
import { listPlayableGames } from '../../devnet/visitors/listPlayableGames.js'
import { checkRedis } from '../checkRedis.js'
import { loadConfig, withAddresses } from '../config/loadConfig.js'
import { DEV_FILE, inDataFolder, readDataFile, takeDataFolder, writeDataFile } from '../dataFolder.js'
import { openDatabase } from '../openDatabase.js'
import { roleNames } from '../roleNames.js'
import type { Context } from '../runCommand.js'
import { serve, whyNotReady } from '../serve.js'
import { startServer } from '../startServer.js'
import { devAgents } from './dev/devAgents.js'
import { devRoutes } from './dev/devRoutes.js'

/** What `dev.json` holds. */
export type DevStack = Deployment & {
  rpcUrl: string
  graphqlUrl: string
  databaseUrl: string
  chainId: number
  keeper: Address
  dealer: Address
  house: Address
}

const CHAIN_ID = 31337
const JOURNAL_FILE = 'dev-deployment.json'
const COMPILED_FOLDER = 'compiled'
const [ownerKey, keeperKey] = [devKey('owner'), devKey('keeper')]
const [dealerKey, houseKey] = [devKey('dealer'), devKey('house')]

/** Deploys whatever this chain lacks, which after the first start is only a game whose code has changed. */
async function ensureContracts(context: Context, rpcUrl: string, games: ReadonlyMap<string, Hex>): Promise<Deployment> {
  const log = context.log.child({}, { level: 'warn' })
  const rpc = createRpc({ urls: [rpcUrl], log })
  context.defer(rpc.close)
  const account = privateKeyToAccount(ownerKey)
  for (const { address } of [account, privateKeyToAccount(keeperKey)]) {
    await rpc.request('anvil_setBalance', [address, numberToHex(parseEther('10000'))])
  }
  const journal = readDataFile<DeployJournal>(context, JOURNAL_FILE) ?? {}
  const save = (signed: DeployJournal): void => writeDataFile(context, JOURNAL_FILE, signed)
  const deployer = createDeployer({ rpc, chainId: CHAIN_ID, account, journal, save, log })
  const randomnessKey = blsKey(deriveRandomnessSecret(keeperKey)).publicKey
  return deployContracts(deployer, {
    owner: deployer.address,
    randomnessKey,
    tokens: [],
    withDevToken: true,
    withDrifted: true,
    games,
    deckVerifier: deckVerifierBytecode,
    withOpenCreation: true,
  })
}

async function isServing(db: Db, { token }: Deployment): Promise<boolean> {
  const observed = db.selectFrom('tokens').select('address').where('address', '=', token)
  return (await whyNotReady(db)) === null && (await observed.executeTakeFirst()) !== undefined
}

function banner(url: string, { graphqlUrl, rpcUrl, chainId, hub }: DevStack, devFile: string): string {
  return `
Potkeeper is ready.

  Console   ${url}/
  GraphQL   ${graphqlUrl}
  Chain     ${rpcUrl} (id ${chainId})
  Hub       ${hub}
  The rest  ${devFile}

Open the console in a browser and take a seat, or try:

  curl ${graphqlUrl} -H 'content-type: application/json' -d '${JSON.stringify({ query: sampleQuery })}'
`
}

export async function dev(given: Context, { chainPort, bots }: { chainPort: number; bots: boolean }): Promise<void> {
  const { log, signal, defer, fail } = given
  const loaded = await loadConfig()
  await takeDataFolder(given)
  const gameCode = await loadGames(loaded.games, { cacheFolder: inDataFolder(given, COMPILED_FOLDER) })
  signal.throwIfAborted()
  const server = await startServer(given)
  if (given.settings.REDIS_URL) await checkRedis(given.settings.REDIS_URL, log)
  const chain = await startDevChain({ port: chainPort, folder: inDataFolder(given), log })
  defer(chain.stop)
  void chain.exited.then((reason) => fail(`The local chain ended: ${reason}`))

  signal.throwIfAborted()
  const database = await openDatabase(given)
  signal.throwIfAborted()
  const deployment = await ensureContracts(given, chain.rpcUrl, gameCode)
  signal.throwIfAborted()
  const { hub, token, games, tournaments } = deployment
  const bound = await readBinding(database.db)
  if (bound && (bound.hub !== hub || bound.chainId !== CHAIN_ID)) throw anotherHub(bound, `the local chain's ${hub}`)
  // A heartbeat of the last run must not pass for this one's.
  if (bound) await database.db.updateTable('chain').set({ checkedAt: null }).execute()

  // Settings that describe the user's own chain do not apply to this one.
  const settings = {
    ...given.settings,
    RPC_URL: [chain.rpcUrl, chain.rpcUrl.replace('http', 'ws')],
    KEEPER_PRIVATE_KEY: [keeperKey],
    DEALER_PRIVATE_KEY: games.pushflip && dealerKey,
    HOUSE_PRIVATE_KEY: games.pushflip && houseKey,
    DECK_KEYS: undefined,
    RANDOMNESS_KEY: undefined,
    START_BLOCK: undefined,
    SQD_GATEWAY: undefined,
    RPC_MAX_RPS: undefined,
  }
  const context = { ...given, settings }
  if (!token) throw new Error('The dev token was not deployed')
  // Nor does the adapter for their hub.
  const config = { ...withAddresses(loaded, games), ...devAgents(token), adapter: undefined }
  const stack: DevStack = {
    rpcUrl: chain.rpcUrl,
    graphqlUrl: `${server.url}/graphql`,
    databaseUrl: database.url,
    chainId: CHAIN_ID,
    ...deployment,
    keeper: addressOf(keeperKey),
    dealer: addressOf(dealerKey),
    house: addressOf(houseKey),
  }

  const rpc = createRpc({ urls: [chain.rpcUrl], log })
  defer(rpc.close)
  const botChain = { rpc, chainId: CHAIN_ID, hub, token, signal }
  await fundAgents(botChain, [stack.dealer, stack.house])
  const tables = createVisitorTables({ chain: botChain, games: listPlayableGames(config, games), log })
  defer(tables.close)
  const routes = devRoutes({ chain: botChain, tables, host: settings.HOST })

  async function alongside(signal: AbortSignal): Promise<void> {
    while (!(await isServing(database.db, deployment))) await sleep(50, undefined, { signal })
    writeDataFile(context, DEV_FILE, stack)
    console.log(banner(server.url, stack, inDataFolder(context, DEV_FILE)))
    if (!bots) return
    const options = { ...botChain, rpcUrl: chain.rpcUrl, games, signal, log }
    await Promise.all([
      runBots({ ...options, scripts: tablesFor(config.games) }),
      tournaments && runTournaments({ ...options, tournaments, fixtures: fixturesFor(config.games) }),
    ])
  }
  const identity = { chainId: CHAIN_ID, hub }
  await serve({ context, config, server, database, identity, roles: roleNames, routes, alongside })
}
