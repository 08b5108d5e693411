import { type Address, encodeFunctionData, type Hex, maxUint256, numberToHex, parseEther } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import type { Rpc } from '../../chain/createRpc.js'
import { broadcast, nextNonce, sign, simulate, waitForReceipt } from '../../chain/transact.js'
import { devTokenAbi as abi } from '../../engine/index.js'
import { devKey } from '../devKeys.js'

export type BotChain = { rpc: Rpc; chainId: number; hub: Address; token: Address; signal: AbortSignal }

/** One account, which sends one transaction at a time. */
export type Bot = {
  address: Address
  /** What it hides its moves with in a lobby. It comes from its key, so it can still reveal them after a restart. */
  secretFor(lobbyId: bigint): Hex
  /** Tops up its gas money, and its tokens and the spender's allowance if they do not cover `stake`. */
  equip(stake: bigint, spender?: Address): Promise<void>
  /** Resolves with the hash once the call is mined. Throws `CallRefused` if it reverts, in simulation or on chain. */
  send(to: Address, data: Hex): Promise<Hex>
}

/** The usual cause is harmless: the keeper got there first. */
export class CallRefused extends Error {
  override name = 'CallRefused'
}

const GAS_MONEY = parseEther('100')
const STAKES_PER_MINT = 100n
const RECEIPT_TIMEOUT_MS = 20_000

export function createBot({ rpc, chainId, hub, token, signal }: BotChain, name: string): Bot {
  const key = devKey(`bot.${name}`)
  const account = privateKeyToAccount(key)
  const address = account.address.toLowerCase() as Address

  async function send(to: Address, data: Hex): Promise<Hex> {
    const [simulation, nonce] = await Promise.all([simulate(rpc, address, { to, data }), nextNonce(rpc, address)])
    if (!simulation.ok) throw new CallRefused(simulation.message)
    const signed = await sign(rpc, account, { to, data, chainId, nonce, gas: simulation.gas })
    await broadcast(rpc, signed)
    const { hash, succeeded } = await waitForReceipt(rpc, signed.hash, { timeoutMs: RECEIPT_TIMEOUT_MS, signal })
    if (!succeeded) throw new CallRefused(`Transaction ${hash} reverted`)
    return hash
  }

  const readAmount = async (data: Hex): Promise<bigint> =>
    BigInt(await rpc.request<Hex>('eth_call', [{ to: token, data }, 'latest']))

  async function equip(stake: bigint, spender = hub): Promise<void> {
    const [balance, allowance] = await Promise.all([
      readAmount(encodeFunctionData({ abi, functionName: 'balanceOf', args: [address] })),
      readAmount(encodeFunctionData({ abi, functionName: 'allowance', args: [address, spender] })),
      rpc.request('anvil_setBalance', [address, numberToHex(GAS_MONEY)]),
    ])
    if (balance < stake)
      await send(token, encodeFunctionData({ abi, functionName: 'mint', args: [address, stake * STAKES_PER_MINT] }))
    if (allowance < stake)
      await send(token, encodeFunctionData({ abi, functionName: 'approve', args: [spender, maxUint256] }))
  }

  return { address, secretFor: (lobbyId) => devKey(`${key}.${lobbyId}`), equip, send }
}
