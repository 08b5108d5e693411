import { privateKeyToAccount } from 'viem/accounts'
import { addressOf } from '../../../chain/addresses.js'
import { createDeployer, type Deployer, type DeployJournal } from '../../../devnet/createDeployer.js'
import { SetupError } from '../../../engine/setupError.js'
import { readDataFile, writeDataFile } from '../../dataFolder.js'
import type { Hub } from './findHub.js'
import type { Sender } from './plan.js'

/** Throws unless there is a key, and it is that of `sender`. */
export function checkSigner({ key, governance }: Hub, sender: Sender | undefined): void {
  const instead = 'or add --calldata to print the call for a multisig'
  const whose = sender ? `the key of ${sender.title}, ${sender.address}` : 'a key that has gas money'
  if (!key) throw new SetupError(`OWNER_PRIVATE_KEY is not set. Give ${whose}, ${instead}.`)
  const signer = addressOf(key)
  if (!sender || signer === sender.address) return
  const isOffered = sender.address === governance.owner && signer === governance.pendingOwner
  const remedy = isOffered ? 'Run `potkeeper admin accept-ownership` first' : `Set OWNER_PRIVATE_KEY, ${instead}`
  throw new SetupError(`${signer} is not ${sender.title}, which is ${sender.address}. ${remedy}.`)
}

/**
 * The key, as a sender of transactions. `remembers` keeps them in the data folder, so that the same contract is never
 * deployed twice. A call must not be remembered: the hub's state says whether it is needed again.
 */
export function openSigner(hub: Hub, { remembers = false } = {}): Deployer {
  const { context, rpc, chainId, key } = hub
  if (!key)
    throw new SetupError('A deployment needs a key with gas money. Set OWNER_PRIVATE_KEY or DEPLOYER_PRIVATE_KEY.')
  const file = `admin-${chainId}-${hub.hub}-${addressOf(key)}.json`
  return createDeployer({
    rpc,
    chainId,
    account: privateKeyToAccount(key),
    journal: (remembers && readDataFile<DeployJournal>(context, file)) || {},
    save: (journal) => remembers && writeDataFile(context, file, journal),
    log: context.log,
    title: 'The account',
  })
}
