import type { Address, Hex } from 'viem'
import type { AdminFlags } from './adminFlags.js'
import type { Hub } from './findHub.js'
import { checkSigner, openSigner } from './openSigner.js'
import { ownerOf } from './plan.js'

/**
 * Deploys a contract for the hub's owner to use, unless this data folder has seen the same one deployed. For a
 * multisig, any key with gas money may.
 */
export async function deployOnce(
  hub: Hub,
  { name, code, salt }: { name: string; code: Hex; salt?: string },
  { calldata }: AdminFlags,
): Promise<Address> {
  if (!calldata) checkSigner(hub, ownerOf(hub))
  const signer = openSigner(hub, { remembers: true })
  await signer.rehearse(name, code)
  return signer.create(name, code, salt)
}
