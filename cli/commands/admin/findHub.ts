import type { Hex } from 'viem'
import { addressOf } from '../../../chain/addresses.js'
import type { Rpc } from '../../../chain/createRpc.js'
import type { HubIdentity } from '../../../db/bindDatabase.js'
import { devKey } from '../../../devnet/devKeys.js'
import { SetupError } from '../../../engine/setupError.js'
import { DEV_FILE, readDataFile, tryTakeDataFolder } from '../../dataFolder.js'
import { chooseChain, probeEndpoints, refuseNonHub } from '../../probeEndpoints.js'
import { connectChain } from '../../roles.js'
import type { Context } from '../../runCommand.js'
import type { DevStack } from '../dev.js'
import { awaitPending } from './awaitPending.js'
import { type Governance, readGovernance } from './readGovernance.js'

/** A hub as `admin` found it, and the key that would sign for it. */
export type Hub = HubIdentity & { context: Context; rpc: Rpc; key: Hex | undefined; governance: Governance }

/** As for the other commands, a running `dev` comes first, unless `DATABASE_URL` names another database. */
async function findDev(context: Context): Promise<DevStack | undefined> {
  const dev = readDataFile<DevStack>(context, DEV_FILE)
  const { DATABASE_URL = dev?.databaseUrl } = context.settings
  // A killed `dev` leaves its file, and no lock.
  return dev && DATABASE_URL === dev.databaseUrl && !(await tryTakeDataFolder(context)) ? dev : undefined
}

function onDev({ settings, log }: Context, { rpcUrl, hub }: DevStack): Context['settings'] {
  if (settings.HUB_ADDRESS && settings.HUB_ADDRESS !== hub) {
    log.warn(`Using the hub of the running \`dev\`, and not HUB_ADDRESS. Stop it, or give another --data-dir.`)
  }
  const keys = { DEPLOYER_PRIVATE_KEY: devKey('owner'), KEEPER_PRIVATE_KEY: [devKey('keeper')] }
  return { ...settings, ...keys, RANDOMNESS_KEY: undefined, RPC_URL: [rpcUrl], HUB_ADDRESS: hub }
}

export async function findHub(given: Context, { sends }: { sends: boolean }): Promise<Hub> {
  const dev = await findDev(given)
  const settings = dev ? onDev(given, dev) : given.settings
  const { RPC_URL, HUB_ADDRESS, OWNER_PRIVATE_KEY, DEPLOYER_PRIVATE_KEY } = settings
  if (!RPC_URL || !HUB_ADDRESS) {
    const missing = Object.entries({ RPC_URL, HUB_ADDRESS }).flatMap(([name, value]) => (value ? [] : name))
    throw new SetupError(`Set ${missing.join(' and ')}, or start \`potkeeper dev\`.`)
  }
  const context = { ...given, settings: { ...settings, RPC_URL, HUB_ADDRESS } }
  const probes = await probeEndpoints(context, false)
  refuseNonHub(probes, HUB_ADDRESS)
  const identity = chooseChain(probes, HUB_ADDRESS, undefined)
  const rpc = connectChain(context, identity)
  const key = OWNER_PRIVATE_KEY ?? DEPLOYER_PRIVATE_KEY
  if (key && sends) await awaitPending(context, rpc, addressOf(key))
  return { ...identity, context, rpc, key, governance: await readGovernance(rpc, HUB_ADDRESS) }
}
