import { type Address, getAbiItem, toFunctionSelector, zeroAddress } from 'viem'
import { lowerCase } from '../../../chain/addresses.js'
import { readHub } from '../../../chain/hubViews.js'
import { readTokenBalance } from '../../../chain/readTokenBalance.js'
import { pvpGameAbi, vrfRandomnessAbi } from '../../../engine/index.js'
import { SetupError } from '../../../engine/setupError.js'
import { askView, codeAt } from './askView.js'
import type { Hub } from './findHub.js'
import { hubCall, type Plan, refuseHubItself } from './plan.js'

type Listing = { address: Address; allowed: boolean }

/** Without its leading zeros, which a compiler does not push. */
const OPEN_HOOK = toFunctionSelector(getAbiItem({ abi: pvpGameAbi, name: 'onLobbyOpen' })).replace(/^0x(00)*/, '')

const wordsFor = (kind: string, { address, allowed }: Listing): { action: string; outcome: string } => ({
  action: `${allowed ? 'list' : 'delist'} ${kind} ${address}`,
  outcome: `${kind} ${address} is ${allowed ? 'listed' : 'not listed'}`,
})

/** The developer stays unless another is named, as a delisted game's open lobbies still earn its share. */
export async function setGame(hub: Hub, listing: Listing & { developer?: Address | undefined }): Promise<Plan> {
  const { address, allowed } = listing
  const [wasAllowed, earlier] = await readHub(hub.rpc, { ...hub, at: 'latest' }, 'games', address)
  const { developer = lowerCase(earlier) } = listing
  refuseHubItself(hub, listing.developer)
  const { action, outcome } = wordsFor('game', listing)
  const earner = allowed && developer !== zeroAddress ? `, with developer ${developer}` : ''
  if (allowed === wasAllowed && developer === lowerCase(earlier)) return { outcome: outcome + earner, calls: [] }

  const code = allowed ? await codeAt(hub, address) : '0x'
  if (code !== '0x' && !code.includes(OPEN_HOOK)) {
    hub.context.log.warn(`${address} does not seem to have a game's hooks. If it is a proxy, its rules can change.`)
  }
  return { outcome: outcome + earner, calls: [hubCall(hub, action, 'setGame', [address, allowed, developer])] }
}

async function checkToken(hub: Hub, token: Address): Promise<void> {
  const { rpc, governance, context } = hub
  // The hub's own refusal says it better.
  if ((await codeAt(hub, token)) === '0x') return
  if ((await readTokenBalance(rpc, { token, holder: hub.hub, at: 'latest' })) === undefined) {
    throw new SetupError(`${token} is no ERC-20 token: it does not answer balanceOf.`)
  }
  const provider = { address: governance.provider ?? zeroAddress, abi: vrfRandomnessAbi }
  if ((await askView(rpc, provider, 'minPot', token)) === 0n) {
    context.log.warn(`The VRF provider has no least pot for ${token}, so free lobbies can drain its subscription.`)
  }
}

export async function setToken(hub: Hub, listing: Listing): Promise<Plan> {
  const { address, allowed } = listing
  const { action, outcome } = wordsFor('token', listing)
  if (allowed === (await readHub(hub.rpc, { ...hub, at: 'latest' }, 'tokens', address))) return { outcome, calls: [] }
  if (allowed) await checkToken(hub, address)
  return { outcome, calls: [hubCall(hub, action, 'setToken', [address, allowed])] }
}

export async function setOperator(hub: Hub, listing: Listing): Promise<Plan> {
  const { address, allowed } = listing
  const { action, outcome } = wordsFor('operator', listing)
  if (allowed) refuseHubItself(hub, address)
  const isSo = allowed === (await readHub(hub.rpc, { ...hub, at: 'latest' }, 'operators', address))
  return { outcome, calls: isSo ? [] : [hubCall(hub, action, 'setOperator', [address, allowed])] }
}
