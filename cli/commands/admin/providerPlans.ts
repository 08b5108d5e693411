import { type Address, encodeDeployData, encodeFunctionData, type Hex } from 'viem'
import { addressOf } from '../../../chain/addresses.js'
import { blsKey, deriveRandomnessSecret } from '../../../chain/blsKey.js'
import { readTokenBalance } from '../../../chain/readTokenBalance.js'
import { blsRandomnessBytecode, vrfRandomnessBytecode } from '../../../devnet/generated/bytecode.js'
import { blsRandomnessAbi, vrfRandomnessAbi } from '../../../engine/index.js'
import { SetupError } from '../../../engine/setupError.js'
import type { AdminFlags, MinPot } from './adminFlags.js'
import { codeAt } from './askView.js'
import { deployOnce } from './deployOnce.js'
import type { Hub } from './findHub.js'
import { hubCall, type Plan, type PlannedCall } from './plan.js'
import { readListings } from './readListings.js'
import { readProvider, type VrfTerms } from './readProvider.js'
import { checkSubscription, coordinatorAbi } from './subscription.js'
import { findTournaments } from './tournamentPlans.js'

/** A provider that its subscription does not pay for would leave every new match waiting. */
async function subscribe(hub: Hub, provider: Address, terms: VrfTerms, flags: AdminFlags): Promise<PlannedCall[]> {
  const { subscriptionId, coordinator, paysNative } = terms
  const { owner, balance, consumers } = await checkSubscription(hub, terms)
  if (balance === 0n) {
    hub.context.log.warn(
      `The subscription has no ${paysNative ? 'native coin' : 'LINK'}. Fund it, or matches will wait.`,
    )
  }
  if (consumers.includes(provider)) return []
  if (!flags.calldata && hub.key && addressOf(hub.key) !== owner) {
    throw new SetupError(
      `The provider ${provider} is no consumer of its subscription. The subscription's owner, ${owner}, must add it. ` +
        'Then run this again.',
    )
  }
  const data = encodeFunctionData({
    abi: coordinatorAbi,
    functionName: 'addConsumer',
    args: [subscriptionId, provider],
  })
  const sender = { address: owner, title: "the subscription's owner" }
  return [{ action: `add ${provider} to its subscription`, sender, to: coordinator, data }]
}

export async function setProvider(hub: Hub, { address, ...flags }: AdminFlags & { address: Address }): Promise<Plan> {
  const provider = await readProvider(hub.rpc, address)
  if (provider.hub && provider.hub !== hub.hub) {
    throw new SetupError(`The provider ${address} answers another hub, ${provider.hub}.`)
  }
  const calls = provider.kind === 'VRF' ? await subscribe(hub, address, provider, flags) : []
  if (address !== hub.governance.provider) {
    calls.push(hubCall(hub, `set the provider to ${address}`, 'setRandomnessProvider', [address]))
    if (provider.kind === 'OTHER' && (await codeAt(hub, address)) !== '0x') {
      hub.context.log.warn(`${address} is none of Potkeeper's providers. If it does not answer, no new match can roll.`)
    }
  }
  return { outcome: `new lobbies get their randomness from ${address}`, calls }
}

async function deployProvider(hub: Hub, code: Hex, flags: AdminFlags): Promise<Plan> {
  const address = await deployOnce(hub, { name: 'the randomness provider', code }, flags)
  return { ...(await setProvider(hub, { ...flags, address })), address }
}

export async function deployBls(hub: Hub, flags: AdminFlags): Promise<Plan> {
  const { RANDOMNESS_KEY, KEEPER_PRIVATE_KEY: [keeperKey] = [] } = hub.context.settings
  const secret = RANDOMNESS_KEY ?? (keeperKey && deriveRandomnessSecret(keeperKey))
  if (!secret) throw new SetupError('Set RANDOMNESS_KEY or KEEPER_PRIVATE_KEY, as `potkeeper run` will have it.')
  const { publicKey } = blsKey(secret)
  const present = hub.governance.provider && (await readProvider(hub.rpc, hub.governance.provider))
  if (present?.kind === 'BLS' && present.publicKey.join() === publicKey.join()) {
    return { ...(await setProvider(hub, { ...flags, address: present.address })), address: present.address }
  }
  const code = encodeDeployData({ abi: blsRandomnessAbi, bytecode: blsRandomnessBytecode, args: [hub.hub, publicKey] })
  return deployProvider(hub, code, flags)
}

type VrfFlags = AdminFlags &
  Omit<VrfTerms, 'subscriptionId' | 'paysNative'> & { subscription: bigint; native?: boolean; minPot?: MinPot[] }

async function checkMinPots(found: Hub, minPots: readonly MinPot[]): Promise<void> {
  const { rpc, hub, chainId, context } = found
  if (minPots.length === 0) return context.log.warn('With no --min-pot, free lobbies can drain the subscription.')
  const tournaments = await findTournaments(found, (await readListings(found)).games)
  for (const [index, { token }] of minPots.entries()) {
    if (token === minPots[index + 1]?.token) throw new SetupError(`--min-pot names ${token} twice.`)
    if ((await readTokenBalance(rpc, { token, holder: hub, at: 'latest' })) === undefined) {
      throw new SetupError(`--min-pot names ${token}, which is no ERC-20 token on chain ${chainId}.`)
    }
    if (tournaments && (await readTokenBalance(rpc, { token, holder: tournaments.address, at: 'latest' }))) {
      context.log.warn(
        `Tournaments hold ${token}. Their matches with less than its --min-pot get no randomness, and go to the better seed.`,
      )
    }
  }
}

export async function deployVrf(hub: Hub, flags: VrfFlags): Promise<Plan> {
  const terms = { ...flags, subscriptionId: flags.subscription, paysNative: flags.native ?? false }
  // In one order, the same terms are the same contract.
  const minPots = [...(flags.minPot ?? [])].sort((one, other) => one.token.localeCompare(other.token))
  await checkSubscription(hub, terms)
  await checkMinPots(hub, minPots)
  const args = [hub.hub, terms.coordinator, terms, minPots] as const
  return deployProvider(hub, encodeDeployData({ abi: vrfRandomnessAbi, bytecode: vrfRandomnessBytecode, args }), flags)
}
