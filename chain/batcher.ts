import { type Address, concat, getCreate2Address, zeroHash } from 'viem'
import type { Rpc } from './createRpc.js'
import { batcherBytecode } from './generated/bytecode.js'
import type { Call } from './transact.js'

export { batcherAbi } from '../engine/index.js'

/** The deterministic deployment proxy, which most chains and anvil have. */
export const CREATE2_PROXY = '0x4e59b44847b379578588920ca78fbf26c0b4956c'

/** The address proves the code, so the batcher needs no setting, and anyone may have put it there. */
export const BATCHER_ADDRESS = getCreate2Address({
  from: CREATE2_PROXY,
  salt: zeroHash,
  bytecode: batcherBytecode,
}).toLowerCase() as Address

export const batcherDeployment: Required<Call> = { to: CREATE2_PROXY, data: concat([zeroHash, batcherBytecode]) }

export async function findBatcher(rpc: Rpc): Promise<'present' | 'deployable' | 'impossible'> {
  const hasCode = async (address: Address): Promise<boolean> =>
    (await rpc.request('eth_getCode', [address, 'latest'])) !== '0x'
  if (await hasCode(BATCHER_ADDRESS)) return 'present'
  return (await hasCode(CREATE2_PROXY)) ? 'deployable' : 'impossible'
}
