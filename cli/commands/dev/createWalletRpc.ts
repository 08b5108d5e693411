import * as z from 'zod'
import type { Rpc } from '../../../chain/createRpc.js'
import { EndpointFault, RpcError } from '../../../chain/rpcErrors.js'
import { VisitorRefusal } from '../../../devnet/visitors/visitorRefusal.js'
import { printable } from '../../../engine/printable.js'
import { createAllowance } from './createAllowance.js'

/** What a wallet that holds its own key needs. None signs for anvil's accounts, or changes the chain by fiat. */
export const walletMethods: readonly string[] = [
  'eth_blockNumber',
  'eth_call',
  'eth_chainId',
  'eth_estimateGas',
  'eth_gasPrice',
  'eth_getBalance',
  'eth_getBlockByNumber',
  'eth_getTransactionByHash',
  'eth_getTransactionCount',
  'eth_getTransactionReceipt',
  'eth_maxPriorityFeePerGas',
  'eth_sendRawTransaction',
]

const MAX_BATCH = 20
const RATE = { burst: 200, perSecond: 50 }
const codes = { invalidRequest: -32600, methodNotFound: -32601, internal: -32603 }

const identified = z.object({ id: z.union([z.string(), z.number()]) })
const callSchema = z.object({ method: z.string(), params: z.array(z.unknown()).nullish() })

/** Answers a JSON-RPC call or batch. The chain never sees the caller's bytes: only an allowed method and its params. */
export function createWalletRpc(rpc: Rpc): (body: unknown) => Promise<object> {
  const spend = createAllowance('calls', RATE)

  async function outcomeOf(call: unknown): Promise<{ result: unknown } | { error: object }> {
    const { data } = callSchema.safeParse(call)
    if (!data) return { error: { code: codes.invalidRequest, message: 'A call has a method, and a list of params.' } }
    if (!walletMethods.includes(data.method)) {
      const message = `${printable(data.method, 64)} is not served here. Use one of ${walletMethods.join(', ')}.`
      return { error: { code: codes.methodNotFound, message } }
    }
    try {
      return { result: await rpc.request(data.method, data.params ?? [], { isFinal: () => true }) }
    } catch (error) {
      if (error instanceof RpcError) return { error: { code: error.code, message: error.detail, data: error.data } }
      if (!(error instanceof EndpointFault)) throw error
      return { error: { code: codes.internal, message: 'The local chain does not answer.' } }
    }
  }

  async function answer(call: unknown): Promise<object> {
    return { jsonrpc: '2.0', id: identified.safeParse(call).data?.id ?? null, ...(await outcomeOf(call)) }
  }

  return async (body) => {
    if (!Array.isArray(body)) {
      spend()
      return answer(body)
    }
    if (body.length === 0 || body.length > MAX_BATCH)
      throw new VisitorRefusal(400, `A batch has 1 to ${MAX_BATCH} calls, not ${body.length}.`)
    spend(body.length)
    const answers: object[] = []
    for (const call of body) answers.push(await answer(call))
    return answers
  }
}
