import { type Address, decodeFunctionResult, encodeFunctionData, type Hex, numberToHex } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import { isExecutionFailure } from '../../chain/rpcErrors.js'
import { transcriptPreviewAbi as abi, foldTranscript } from '../../engine/index.js'
import type { SeatHistory } from './seatHistory.js'

/** The most that a transaction may have (EIP-7825), so whatever can be settled can about be previewed. */
const PREVIEW_GAS = 2 ** 24

/**
 * The contract's trail for a transcript, or `undefined` if the call fails in the EVM. It throws if the provider fails.
 * The call names no block: its answer depends on its arguments alone, so a node that lags cannot mislead.
 */
export async function askPreview(
  rpc: Rpc,
  game: Address,
  { config, root, words }: SeatHistory,
  signal: AbortSignal,
): Promise<Hex[] | undefined> {
  const data = encodeFunctionData({ abi, args: [config, root, words] })
  const answer = await rpc
    .request<Hex>('eth_call', [{ to: game, data, gas: numberToHex(PREVIEW_GAS) }, 'latest'], { signal })
    .catch((error) => (isExecutionFailure(error) ? undefined : Promise.reject(error)))
  if (answer === undefined) return undefined
  const [fold, trail] = decodeFunctionResult({ abi, data: answer })
  // A contract that folds otherwise has a FOLD divergence already.
  if (fold.toLowerCase() !== foldTranscript(root, words) || trail.length === 0)
    throw new Error('The answer is not about the transcript that was sent')
  return trail.map((word) => numberToHex(word, { size: 32 }))
}
