import { existsSync, rmSync } from 'node:fs'
import { type Address, type Hex, zeroAddress } from 'viem'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { addressOf } from '../../chain/addresses.js'
import { blsKey, deriveRandomnessSecret } from '../../chain/blsKey.js'
import { createRpc, type Rpc } from '../../chain/createRpc.js'
import { isLocalChain } from '../../chain/isLocalChain.js'
import { createDeployer, type DeployJournal } from '../../devnet/createDeployer.js'
import { deployContracts } from '../../devnet/deployContracts.js'
import { loadGames } from '../../devnet/loadGames.js'
import { describeError } from '../../engine/printable.js'
import { SetupError } from '../../engine/setupError.js'
import { loadConfig } from '../config/loadConfig.js'
import { inDataFolder, readDataFile, writeDataFile } from '../dataFolder.js'
import { readSecretFile } from '../readSettings.js'
import type { Context } from '../runCommand.js'
import { secretKey } from '../settingTypes.js'
import { loadDeckVerifier, mayUseDevDeckKey, whyNotDevDeckKey } from './loadDeckVerifier.js'

export type DeployFlags = {
  owner?: Address
  token?: Address[]
  devToken?: boolean
  allowDevDeckKey?: boolean
  json?: boolean
}

const KEY_FILE = 'randomness.key'

/** For `.env` and a shell alike, which would both cut a path short at a ` #`. */
const quoted = (value: string): string =>
  /^[\w./-]+$/.test(value) ? value : value.includes("'") ? `"${value}"` : `'${value}'`

/** With no key to derive one from, a new one is kept in the data folder, where it is never replaced. */
function randomnessSecret(context: Context): { secret: Hex; file?: string } {
  const { RANDOMNESS_KEY, KEEPER_PRIVATE_KEY: [keeperKey] = [] } = context.settings
  if (RANDOMNESS_KEY) return { secret: RANDOMNESS_KEY }
  if (keeperKey) return { secret: deriveRandomnessSecret(keeperKey) }
  const file = inDataFolder(context, KEY_FILE)
  if (!existsSync(file)) writeDataFile(context, KEY_FILE, generatePrivateKey())
  const { data: secret } = secretKey.safeParse(readSecretFile(file))
  if (!secret) throw new SetupError(`${file} holds no key. Restore it, or remove it to have a new one made.`)
  return { secret, file }
}

/** The digest and the randomness both take `block.number` for the chain's own. On Arbitrum it is Ethereum's. */
async function checkChain(rpc: Rpc, chainId: number): Promise<void> {
  const number = await rpc.request<Hex>('eth_blockNumber')
  // Code that touches transient storage, and returns `block.number`.
  const seen = await rpc.request<Hex>('eth_call', [{ data: '0x5f5c50435f5260205ff3' }, number]).catch((error) => {
    throw new SetupError(`Chain ${chainId} cannot run the hub, which needs the Cancun upgrade: ${describeError(error)}`)
  })
  if ([0n, 1n].includes(BigInt(seen) - BigInt(number))) return
  throw new SetupError(
    `Chain ${chainId} cannot run the hub: its contracts see another \`block.number\` than its logs do.`,
  )
}

async function checkPlan(
  rpc: Rpc,
  chainId: number,
  flags: DeployFlags,
  keepers: readonly string[],
  owner: Address,
): Promise<void> {
  const isLocal = isLocalChain(chainId)
  if (owner === zeroAddress) throw new SetupError('--owner is the zero address, which could never accept the hub.')
  if (flags.devToken && !isLocal) {
    throw new SetupError(
      `--dev-token is for local chains, as anyone can mint it, and this is chain ${chainId}. Use --token.`,
    )
  }
  if (keepers.includes(owner) && !isLocal) {
    throw new SetupError(
      `${owner} is a keeper's key, which lives on a server and must own nothing. Name another --owner.`,
    )
  }
  for (const token of flags.token ?? []) {
    if ((await rpc.request('eth_getCode', [token, 'latest'])) !== '0x') continue
    throw new SetupError(`--token ${token} has no code on chain ${chainId}. Check it and RPC_URL.`)
  }
  await checkChain(rpc, chainId)
}

export async function deploy(context: Context<'RPC_URL' | 'DEPLOYER_PRIVATE_KEY'>, flags: DeployFlags): Promise<void> {
  const { settings, log, signal } = context
  const games = await loadGames((await loadConfig()).games)
  // One endpoint only: nothing here could tell that another serves a different chain.
  const urls = settings.RPC_URL.slice(0, 1)
  const rpc = createRpc({ urls, maxRps: settings.RPC_MAX_RPS, timeoutMs: settings.RPC_TIMEOUT_MS, log })
  signal.addEventListener('abort', rpc.close)
  const chainId = await rpc.request('eth_chainId').then(Number, (error) => {
    throw new SetupError(`${describeError(error)}. Check RPC_URL.`)
  })

  const from = addressOf(settings.DEPLOYER_PRIVATE_KEY)
  const { owner = from, token: tokens = [], devToken = false } = flags
  await checkPlan(rpc, chainId, flags, (settings.KEEPER_PRIVATE_KEY ?? []).map(addressOf), owner)
  const deck = { chainId, folder: settings.DECK_KEYS, allowDevDeckKey: flags.allowDevDeckKey }
  const lacksDeckKey = deck.folder === undefined && !mayUseDevDeckKey(deck)
  const deckVerifier = lacksDeckKey || games.has('pushflip') ? undefined : await loadDeckVerifier(rpc, deck)

  const randomness = randomnessSecret(context)
  const journalFile = `deploy-${chainId}-${from}.json`
  const journal = readDataFile<DeployJournal>(context, journalFile)
  if (journal) log.info('Resuming an interrupted deployment')
  const deployer = createDeployer({
    rpc,
    chainId,
    account: privateKeyToAccount(settings.DEPLOYER_PRIVATE_KEY),
    journal: journal ?? {},
    save: (signed) => writeDataFile(context, journalFile, signed),
    log,
  })
  const randomnessKey = blsKey(randomness.secret).publicKey
  const plan = { owner, randomnessKey, tokens, withDevToken: devToken, withDrifted: isLocalChain(chainId), games }
  const deployment = await deployContracts(deployer, { ...plan, deckVerifier })

  if (!deployment.games.pushflip) {
    const why = lacksDeckKey ? whyNotDevDeckKey(chainId) : 'The deployer no longer owns the hub.'
    log.warn(
      `PushFlip is left out. ${why} The owner can add it to this hub with \`potkeeper admin add-game pushflip\`.`,
    )
  }
  if (!deployment.tournaments)
    log.warn(
      'Tournaments are left out, as the deployer no longer owns the hub. The owner can add them with `potkeeper admin add-tournaments`.',
    )
  if (owner !== from)
    log.warn(
      `The hub is offered to ${owner}. The deployer owns it until that calls acceptOwnership(): see \`potkeeper admin accept-ownership\`.`,
    )
  if (!deployment.token)
    log.warn(
      'No token is listed, so no lobby can open until the owner calls setToken: see `potkeeper admin list-token`.',
    )
  const forRun = { HUB_ADDRESS: deployment.hub, ...(randomness.file && { RANDOMNESS_KEY_FILE: randomness.file }) }
  const listed = [
    ...Object.entries(deployment.games),
    ['tournaments', deployment.tournaments ?? 'none'],
    ['token', deployment.token ?? 'none'],
  ]
  const lines = [
    `# Deployed on chain ${chainId}. ${listed.map(([name, address]) => `${name}: ${address}`).join(', ')}`,
    '# Settings for `potkeeper run`, beside RPC_URL and KEEPER_PRIVATE_KEY:',
    ...Object.entries(forRun).map(([name, value]) => `${name}=${quoted(value)}`),
  ]
  console.log(flags.json ? JSON.stringify({ chainId, ...deployment, owner, settings: forRun }) : lines.join('\n'))
  rmSync(inDataFolder(context, journalFile), { force: true })
}
