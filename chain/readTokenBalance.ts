import { type Address, encodeFunctionData, erc20Abi } from 'viem'
import { type BlockAt, callView } from './callView.js'
import type { Rpc } from './createRpc.js'

/** `undefined` if the token does not answer as an ERC-20 should. */
export async function readTokenBalance(
  rpc: Rpc,
  { token, holder, at }: { token: Address; holder: Address; at: BlockAt },
): Promise<bigint | undefined> {
  const data = encodeFunctionData({ abi: erc20Abi, functionName: 'balanceOf', args: [holder] })
  const word = (await callView(rpc, { to: token, data }, at))?.slice(0, 2 + 64)
  return word?.length === 2 + 64 ? BigInt(word) : undefined
}
