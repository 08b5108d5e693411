import { type Address, type Hex, keccak256, type LocalAccount } from 'viem'
import type { Rpc } from '../../chain/createRpc.js'
import { RpcError } from '../../chain/rpcErrors.js'
import type { Db } from '../../db/connect.js'
import type { NodeAnswer } from '../../db/keeperTables.js'
import type { Fees, Market } from './fees.js'
import { packCalls, type ReadyCall } from './packCalls.js'

export type Key = { address: Address; account: LocalAccount; chainId: number }

/** One way to use a nonce, signed. */
export type Version = Fees & { hash: Hex; raw: Hex; dutyIds: string[]; isNoOp: boolean; sentBlock: bigint }

export async function signVersion(
  { address, account, chainId }: Key,
  { nonce, calls, fees, market }: { nonce: number; calls: readonly ReadyCall[]; fees: Fees; market: Market },
): Promise<Version> {
  const { to, data, gasLimit } = packCalls(calls, address)
  const price = market.baseFee === undefined ? { gasPrice: fees.maxFeePerGas } : fees
  const raw = await account.signTransaction({ chainId, nonce, to, data, gas: BigInt(gasLimit), ...price })
  const dutyIds = calls.flatMap(({ duty }) => duty?.id ?? [])
  return { ...fees, hash: keccak256(raw), raw, dutyIds, isNoOp: calls.length === 0, sentBlock: market.block }
}

/** By the words of geth, reth, anvil, Erigon, Nethermind and Besu. `null`: it may work as it is, a little later. */
const answers: [RegExp, NodeAnswer | null][] = [
  [/already.?(known|imported|exists)|known transaction/i, 'ACCEPTED'],
  [/nonce.*(too low|already been used)|old.?nonce/i, 'NONCE_USED'],
  [/insufficient.?(funds|balance)|cost exceeds.*balance|overdraft/i, 'UNFUNDED'],
  [
    /underpriced|fee.?too.?low|(less|lower) than.*base ?fee|below.*minimum|could not replace|replacement/i,
    'UNDERPRICED',
  ],
  [/nonce.*(too high|too far|gap)|gapped|pool is full|limit reached/i, null],
]

export function readAnswer(words: string): NodeAnswer | null {
  const found = answers.find(([pattern]) => pattern.test(words))
  return found ? found[1] : 'REJECTED'
}

/**
 * Offers a journalled version to a node, and stores the answer. No answer proves anything: only a receipt does. It
 * does not throw at a provider's fault, as the version is then sent again.
 */
export async function offer(
  { db, rpc }: { db: Db; rpc: Rpc },
  { hash, raw }: Pick<Version, 'hash' | 'raw'>,
): Promise<{ answer: NodeAnswer | null; message: string }> {
  const heard = await rpc
    .request('eth_sendRawTransaction', [raw], { isFinal: (error) => error instanceof RpcError })
    .then(
      () => ({ answer: 'ACCEPTED' as const, message: '' }),
      (error) => ({
        answer: error instanceof RpcError ? readAnswer(error.detail) : null,
        message: String(error?.message),
      }),
    )
  await db.updateTable('keeperBroadcasts').set({ answer: heard.answer }).where('hash', '=', hash).execute()
  return heard
}
