import type { Address, Hex } from 'viem'
import { isExecutionFailure } from '../../../chain/rpcErrors.js'
import { pushflipCode } from '../../../devnet/deployPushflipParts.js'
import { poseidonBytecode } from '../../../devnet/generated/bytecode.js'
import { pushflipAbi } from '../../../engine/index.js'
import { askView, codeAt } from './askView.js'
import type { Hub } from './findHub.js'
import type { Listings } from './readListings.js'

/** A library's code opens with `PUSH20` and its own address. */
const LIBRARY_PREFIX = '0x73'.length + 40

/** The code that this creation code would deploy. A constructor that fails is explained when it is rehearsed. */
function wouldDeploy({ rpc }: Hub, creationCode: Hex): Promise<Hex | undefined> {
  return rpc.request<Hex>('eth_call', [{ data: creationCode }, 'latest']).catch((error) => {
    if (isExecutionFailure(error)) return undefined
    throw error
  })
}

async function findNewest(
  games: Listings['games'],
  isTwin: (game: Address) => Promise<boolean>,
): Promise<Address | undefined> {
  for (const { address, allowed } of [...games].reverse()) if (allowed && (await isTwin(address))) return address
  return undefined
}

/** The newest listed game whose code is what this creation code would deploy. */
export async function findTwin(hub: Hub, games: Listings['games'], creationCode: Hex): Promise<Address | undefined> {
  const code = await wouldDeploy(hub, creationCode)
  return findNewest(games, async (game) => (await codeAt(hub, game)) === code)
}

/** The newest listed PushFlip with this verifier. Its code holds its parts' addresses, so they are compared too. */
export async function findPushflipTwin(
  hub: Hub,
  games: Listings['games'],
  deckVerifier: Hex,
): Promise<Address | undefined> {
  const [verifierCode, hasherCode] = [await wouldDeploy(hub, deckVerifier), await wouldDeploy(hub, poseidonBytecode)]
  return findNewest(games, async (address) => {
    const verifier = await askView(hub.rpc, { address, abi: pushflipAbi }, 'verifier')
    const hasher = verifier && (await askView(hub.rpc, { address, abi: pushflipAbi }, 'hasher'))
    if (!verifier || !hasher) return false
    return (
      (await codeAt(hub, verifier)) === verifierCode &&
      (await codeAt(hub, hasher)).slice(LIBRARY_PREFIX) === hasherCode?.slice(LIBRARY_PREFIX) &&
      (await codeAt(hub, address)) === (await wouldDeploy(hub, pushflipCode({ verifier, hasher })))
    )
  })
}
