import {
  type Abi,
  type Address,
  type ContractFunctionArgs,
  type ContractFunctionName,
  type ContractFunctionReturnType,
  decodeFunctionResult,
  encodeFunctionData,
  type Hex,
} from 'viem'
import { callView } from '../../../chain/callView.js'
import type { Rpc } from '../../../chain/createRpc.js'
import { decodeOrNot } from '../../../chain/decodeOrNot.js'

export const codeAt = ({ rpc }: { rpc: Rpc }, address: Address): Promise<Hex> =>
  rpc.request('eth_getCode', [address, 'latest'])

/** A view of a contract that may not have it. `undefined` if it reverts, or answers with nonsense. */
export async function askView<const Of extends Abi, Name extends ContractFunctionName<Of, 'view'>>(
  rpc: Rpc,
  { address, abi }: { address: Address; abi: Of },
  functionName: Name,
  ...args: Extract<ContractFunctionArgs<Of, 'view', Name>, readonly unknown[]>
): Promise<ContractFunctionReturnType<Of, 'view', Name> | undefined> {
  const call: { abi: Abi; functionName: string; args: readonly unknown[] } = { abi, functionName, args }
  const answer = await callView(rpc, { to: address, data: encodeFunctionData(call) }, 'latest')
  return decodeOrNot(answer, (data) => decodeFunctionResult({ ...call, data })) as
    | ContractFunctionReturnType<Of, 'view', Name>
    | undefined
}
