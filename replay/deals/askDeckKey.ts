import { type Address, encodeFunctionData, type Hex, keccak256, numberToHex, parseAbi } from 'viem'
import { VIEW_GAS } from '../../chain/callView.js'
import type { Rpc } from '../../chain/createRpc.js'
import { type DeckKeyRow, splitWords } from '../../db/dealTables.js'

const data = encodeFunctionData({ abi: parseAbi(['function verificationKey() view returns (uint256[24])']) })

/**
 * The key that a game says its proofs hold under. It throws if the provider fails or the game gives none.
 * The call names no block, so it needs no archive: a game's key is fixed, and a node that lags has no code to ask.
 */
export async function askDeckKey(rpc: Rpc, game: Address, signal: AbortSignal): Promise<DeckKeyRow> {
  const call = { to: game, data, gas: numberToHex(VIEW_GAS) }
  const words = String(await rpc.request('eth_call', [call, 'latest'], { signal })).toLowerCase() as Hex
  if (!/^0x([0-9a-f]{64}){24}$/.test(words)) throw new Error(`verificationKey() of ${game} did not give 24 words`)
  const { isDevelopmentKey } = await import('../../circuits/deckKeys.js')
  return { hash: keccak256(words), words, isDevelopment: isDevelopmentKey(splitWords(words)) }
}
