import { Mutex } from 'async-mutex'
import { type Address, encodeFunctionData, type Hex, numberToHex, parseEther } from 'viem'
import { devTokenAbi as abi } from '../../engine/index.js'
import { type BotChain, createBot } from '../bots/createBot.js'
import { VisitorRefusal } from './visitorRefusal.js'

export type Balances = { gas: bigint; tokens: bigint }

const FAUCET_GAS = parseEther('10')
const FAUCET_TOKENS = parseEther('1000')

/** Tops an account up with gas money and dev tokens, and never takes any away. It gives the balances afterwards. */
export function createFaucet(chain: BotChain): (address: Address) => Promise<Balances> {
  const { rpc, token } = chain
  const minter = createBot(chain, 'faucet')
  const oneAtATime = new Mutex()
  const read = async (method: string, about: unknown): Promise<bigint> =>
    BigInt(await rpc.request<Hex>(method, [about, 'latest']))

  async function readBalances(address: Address): Promise<Balances> {
    const balanceOf = { to: token, data: encodeFunctionData({ abi, functionName: 'balanceOf', args: [address] }) }
    const [gas, tokens] = await Promise.all([read('eth_getBalance', address), read('eth_call', balanceOf)])
    return { gas, tokens }
  }

  async function topUp(address: Address): Promise<Balances> {
    // The hub's balance must stay what its lobbies hold.
    if ((await rpc.request<Hex>('eth_getCode', [address, 'latest'])) !== '0x')
      throw new VisitorRefusal(400, `${address} is a contract. Give the address of a wallet.`)
    const { gas, tokens } = await readBalances(address)
    if (gas < FAUCET_GAS) await rpc.request('anvil_setBalance', [address, numberToHex(FAUCET_GAS)])
    if (tokens < FAUCET_TOKENS) {
      await minter.equip(0n)
      await minter.send(
        token,
        encodeFunctionData({ abi, functionName: 'mint', args: [address, FAUCET_TOKENS - tokens] }),
      )
    }
    return readBalances(address)
  }

  return (address) => oneAtATime.runExclusive(() => topUp(address))
}
