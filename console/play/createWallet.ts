import { type Address, encodeFunctionData, type Hex, keccak256, stringToHex } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import { devTokenAbi } from '../../engine/generated/abis.js'
import { askDev, type DevChain } from './devRoutes.js'
import { explainRefusal, type RpcFailure } from './explainRefusal.js'

export type Call = { to: string; data: string }

export type Wallet = {
  dev: DevChain
  address: Address
  /** What it hides its moves with in one match. It comes from the key, so a reload loses nothing. */
  secretFor(match: string): Hex
  readTokens(): Promise<bigint>
  /** Has the faucet top up its gas and its tokens. */
  fund(): Promise<void>
  /** Resolves with the hash once the call is mined. What it throws is worded for the visitor. */
  send(call: Call): Promise<Hex>
}

const RECEIPT_POLL_MS = 150
const RECEIPT_TIMEOUT_MS = 20_000

async function rpc<Result = Hex>(method: string, ...params: unknown[]): Promise<Result> {
  const call = { jsonrpc: '2.0', id: 1, method, params }
  const { result, error } = await askDev<{ result: Result; error?: RpcFailure }>('rpc', call)
  if (error) throw new Error(explainRefusal(error))
  return result
}

async function awaitSuccess(hash: Hex): Promise<void> {
  for (const start = performance.now(); performance.now() - start < RECEIPT_TIMEOUT_MS; ) {
    const receipt = await rpc<{ status: Hex } | null>('eth_getTransactionReceipt', hash)
    if (receipt?.status === '0x1') return
    if (receipt) throw new Error('The match moved on before your transaction was mined, so it changed nothing.')
    await new Promise((resolve) => setTimeout(resolve, RECEIPT_POLL_MS))
  }
  throw new Error('The chain has not mined your transaction yet.')
}

/** It remembers no nonce and no balance, so it goes on working on a chain that was reset. */
export function createWallet(dev: DevChain, key: Hex): Wallet {
  const account = privateKeyToAccount(key)
  const address = account.address.toLowerCase() as Address
  const fund = async (): Promise<void> => void (await askDev('faucet', { address }))

  async function send({ to, data }: Call): Promise<Hex> {
    const call = { to: to as Address, data: data as Hex }
    const [estimate, price, nonce, balance] = await Promise.all([
      rpc('eth_estimateGas', { from: address, ...call }, 'pending').then(BigInt),
      rpc('eth_gasPrice').then(BigInt),
      rpc('eth_getTransactionCount', address, 'pending').then(Number),
      rpc('eth_getBalance', address, 'latest').then(BigInt),
    ])
    // Where players move at once, this call may turn out to be the one that ends the round, and costs much more.
    const [gas, maxFeePerGas] = [estimate + estimate / 4n + 500_000n, 2n * price]
    if (balance < gas * maxFeePerGas) await fund()
    const fees = { gas, maxFeePerGas, maxPriorityFeePerGas: 1n }
    const signed = await account.signTransaction({ ...call, ...fees, nonce, chainId: dev.chainId })
    const hash = await rpc('eth_sendRawTransaction', signed)
    await awaitSuccess(hash)
    return hash
  }

  async function readTokens(): Promise<bigint> {
    const data = encodeFunctionData({ abi: devTokenAbi, functionName: 'balanceOf', args: [address] })
    return BigInt(await rpc('eth_call', { to: dev.token, data }, 'latest'))
  }

  return { dev, address, secretFor: (match) => keccak256(stringToHex(`${key}.${match}`)), readTokens, fund, send }
}
