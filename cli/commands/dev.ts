import { setTimeout as sleep } from 'node:timers/promises'
import { type Address, numberToHex, parseEther } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import { sampleQuery } from '../../api/sampleQuery.js'
import { blsKey, deriveRandomnessSecret } from '../../chain/blsKey.js'
import { createRpc } from '../../chain/createRpc.js'
import { anotherHub, readBinding } from '../../db/bindDatabase.js'
import type { Db } from '../../db/connect.js'
import { runBots } from '../../devnet/bots/runBots.js'
import { createDeployer, type DeployJournal } from '../../devnet/createDeployer.js'
import { type Deployment, deployContracts } from '../../devnet/deployContracts.js'
import { devKey } from '../../devnet/devKeys.js'
import { startDevChain } from '../../devnet/startDevChain.js'
import { checkRedis } from '../checkRedis.js'
import { DEV_FILE, inDataFolder, readDataFile, takeDataFolder, writeDataFile } from '../dataFolder.js'
import { loadConfig } from '../config/loadConfig.js'
import { openDatabase } from '../openDatabase.js'
import { roleNames } from '../roleNames.js'
import type { Context } from '../runCommand.js'
import { serve, whyNotReady } from '../serve.js'
import { startServer } from '../startServer.js'

/** What `dev.json` holds. */
export type DevStack = Deployment & {
  rpcUrl: string
  graphqlUrl: string
  databaseUrl: string
  chainId: number
  keeper: Address
}

const CHAIN_ID = 31337
const JOURNAL_FILE = 'dev-deployment.json'
const [ownerKey, keeperKey] = [devKey('owner'), devKey('keeper')]

/** Deploys whatever this chain lacks, which after the first start is nothing. */
async function ensureContracts(context: Context, rpcUrl: string): Promise<Deployment> {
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
  })
}

async function isServing(db: Db, { token }: Deployment): Promise<boolean> {
  const observed = db.selectFrom('tokens').select('address').where('address', '=', token)
  return (await whyNotReady(db)) === null && (await observed.executeTakeFirst()) !== undefined
}

function banner({ graphqlUrl, rpcUrl, chainId, hub }: DevStack, devFile: string): string {
  return `
Potkeeper is ready.

  GraphQL   ${graphqlUrl}
  Chain     ${rpcUrl} (id ${chainId})
  Hub       ${hub}
  The rest  ${devFile}

Open the first in a browser, or try:

  curl ${graphqlUrl} -H 'content-type: application/json' -d '${JSON.stringify({ query: sampleQuery })}'
`
}

export async function dev(given: Context, { chainPort, bots }: { chainPort: number; bots: boolean }): Promise<void> {
  const { log, signal, defer, fail } = given
  const config = await loadConfig()
  await takeDataFolder(given)
  const server = await startServer(given)
  if (given.settings.REDIS_URL) await checkRedis(given.settings.REDIS_URL)
  const chain = await startDevChain({ port: chainPort, folder: inDataFolder(given), log })
  defer(chain.stop)
  void chain.exited.then((reason) => fail(`The local chain ended: ${reason}`))

  signal.throwIfAborted()
  const database = await openDatabase(given)
  signal.throwIfAborted()
  const deployment = await ensureContracts(given, chain.rpcUrl)
  signal.throwIfAborted()
  const { hub, token, games } = deployment
  const bound = await readBinding(database.db)
  if (bound && (bound.hub !== hub || bound.chainId !== CHAIN_ID)) throw anotherHub(bound, `the local chain's ${hub}`)
  // A heartbeat of the last run must not pass for this one's.
  if (bound) await database.db.updateTable('chain').set({ checkedAt: null }).execute()

  // Settings that describe the user's own chain do not apply to this one.
  const settings = {
    ...given.settings,
    RPC_URL: [chain.rpcUrl, chain.rpcUrl.replace('http', 'ws')],
    KEEPER_PRIVATE_KEY: [keeperKey],
    RANDOMNESS_KEY: undefined,
    START_BLOCK: undefined,
    SQD_GATEWAY: undefined,
    RPC_MAX_RPS: undefined,
  }
  const context = { ...given, settings }
  const stack: DevStack = {
    rpcUrl: chain.rpcUrl,
    graphqlUrl: `${server.url}/graphql`,
    databaseUrl: database.url,
    chainId: CHAIN_ID,
    ...deployment,
    keeper: privateKeyToAccount(keeperKey).address.toLowerCase() as Address,
  }

  async function alongside(signal: AbortSignal): Promise<void> {
    while (!(await isServing(database.db, deployment))) await sleep(50, undefined, { signal })
    writeDataFile(context, DEV_FILE, stack)
    console.log(banner(stack, inDataFolder(context, DEV_FILE)))
    const { bones, bonesDrifted } = games
    if (bots && token && bones && bonesDrifted) {
      await runBots({ rpcUrl: chain.rpcUrl, hub, token, games: { bones, bonesDrifted }, signal, log })
    }
  }
  await serve({ context, config, server, database, identity: { chainId: CHAIN_ID, hub }, roles: roleNames, alongside })
}
