import { join } from 'node:path'
import {
  decodeFunctionResult,
  deploylessCallViaBytecodeBytecode,
  encodeDeployData,
  encodeFunctionData,
  type Hex,
  parseAbi,
} from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import { decodeOrNot } from '../../chain/decodeOrNot.js'
import { isLocalChain } from '../../chain/isLocalChain.js'
import { isExecutionFailure } from '../../chain/rpcErrors.js'
import { loadDeckKeys } from '../../circuits/deckKeys.js'
import { deckVerifierBytecode } from '../../circuits/generated/bytecode.js'
import { compileContract } from '../../devnet/solidity/compileContract.js'
import { pushflipAbi } from '../../engine/index.js'
import { SetupError } from '../../engine/setupError.js'

export type DeckChoice = {
  chainId: number
  /** `DECK_KEYS`. Without it, the keys are the development ones. */
  folder: string | undefined
  allowDevDeckKey?: boolean | undefined
}

export const mayUseDevDeckKey = ({ chainId, allowDevDeckKey = false }: DeckChoice): boolean =>
  allowDevDeckKey || isLocalChain(chainId)

export const whyNotDevDeckKey = (chainId: number): string =>
  `Whoever made PushFlip's development key could forge proofs and stack the deck, so it is for local chains, and this is chain ${chainId}. ` +
  'Set DECK_KEYS to a folder of your own keys (see docs/deck.md), or add --allow-dev-deck-key where nothing of value is staked.'

/** What `verificationKey()` would answer if this code were deployed. Nothing is sent. */
async function readKey(rpc: Rpc, code: Hex): Promise<readonly bigint[] | undefined> {
  const call = { abi: pushflipAbi, functionName: 'verificationKey' } as const
  const data = encodeDeployData({
    abi: parseAbi(['constructor(bytes code, bytes call)']),
    bytecode: deploylessCallViaBytecodeBytecode,
    args: [code, encodeFunctionData(call)],
  })
  try {
    const answer = await rpc.request<Hex>('eth_call', [{ data }, 'latest'], { isFinal: isExecutionFailure })
    return decodeOrNot(answer, (data) => decodeFunctionResult({ ...call, data }))
  } catch (error) {
    if (isExecutionFailure(error)) return undefined
    throw error
  }
}

/** The creation code of the verifier for the chosen keys. It throws a `SetupError` if this chain must not have it. */
export async function loadDeckVerifier(rpc: Rpc, choice: DeckChoice): Promise<Hex> {
  const { chainId, folder } = choice
  const keys = folder === undefined ? undefined : loadDeckKeys(folder)
  if ((keys?.isDevelopment ?? true) && !mayUseDevDeckKey(choice)) {
    throw new SetupError(`${keys ? 'DECK_KEYS holds the development key. ' : ''}${whyNotDevDeckKey(chainId)}`)
  }
  if (!keys) return deckVerifierBytecode

  const target = { file: join(keys.folder, 'DeckVerifier.sol'), name: 'DeckVerifier' }
  const { contract } = await compileContract(target)
  const code: Hex = `0x${contract.creationCode}`
  // A verifier of other keys would refuse every deck of an honest dealer, who would then lose its bond.
  if (contract.libraries.length > 0 || (await readKey(rpc, code))?.join() !== keys.words.join()) {
    throw new SetupError(
      `DECK_KEYS: ${target.file} does not answer verificationKey() with the key of verification_key.json beside it. Both must come from one setup.`,
    )
  }
  return code
}
