import { type Address, encodeDeployData, type Hex } from 'viem'
import { pushflipAbi } from '../engine/index.js'
import { poseidonBytecode, pushflipBytecode } from './generated/bytecode.js'

export type PushflipParts = { verifier: Address; hasher: Address }

/** The creation code of PushFlip, on parts that are on chain. */
export function pushflipCode({ verifier, hasher }: PushflipParts): Hex {
  return encodeDeployData({ abi: pushflipAbi, bytecode: pushflipBytecode, args: [verifier, hasher] })
}

/** Creates the contracts that PushFlip calls: first the verifier, from its creation code, and then the hasher. */
export async function deployPushflipParts(
  create: (name: string, code: Hex) => Promise<Address>,
  deckVerifier: Hex,
): Promise<PushflipParts> {
  const verifier = await create("the deck's verifier", deckVerifier)
  return { verifier, hasher: await create('the Poseidon hasher', poseidonBytecode) }
}
