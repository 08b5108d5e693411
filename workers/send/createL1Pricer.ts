import { type Address, encodeFunctionData, type Hex, parseAbi, serializeTransaction } from 'viem'
import { callView } from '../../chain/callView.js'
import type { Rpc } from '../../chain/createRpc.js'

export type L1Pricer = (call: { to: Address; data: Hex }) => Promise<bigint>

/** The predeploys of the OP Stack and of Scroll. */
export const L1_FEE_ORACLES: readonly Address[] = [
  '0x420000000000000000000000000000000000000f',
  '0x5300000000000000000000000000000000000002',
]

const abi = parseAbi(['function getL1Fee(bytes transaction) view returns (uint256)'])
/** Numbers at least as long as a real transaction's. */
const filler = { nonce: 0xffffff, gas: 0xffffffn, maxFeePerGas: 0xffffffffffn, maxPriorityFeePerGas: 0xffffffffffn }

/** Returns what tells the fee that a rollup charges, beside gas, for posting a transaction. Elsewhere it is 0. */
export function createL1Pricer(rpc: Rpc, chainId: number): L1Pricer {
  let oracles: readonly Address[] | undefined

  async function findOracles(): Promise<Address[]> {
    const codes = await Promise.all(L1_FEE_ORACLES.map((oracle) => rpc.request<Hex>('eth_getCode', [oracle, 'latest'])))
    return L1_FEE_ORACLES.filter((_, index) => codes[index] !== '0x')
  }

  return async ({ to, data }) => {
    oracles ??= await findOracles()
    const [oracle] = oracles
    if (!oracle) return 0n
    const args = [serializeTransaction({ chainId, to, data, ...filler })] as const
    const fee = await callView(rpc, { to: oracle, data: encodeFunctionData({ abi, args }) }, 'latest')
    if (fee?.length !== 66) throw new Error(`The chain's gas price oracle ${oracle} does not give an L1 data fee`)
    return BigInt(fee)
  }
}
