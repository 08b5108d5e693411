import { type Address, encodeFunctionData, numberToHex, parseEther } from 'viem'
import { readTokenBalance } from '../chain/readTokenBalance.js'
import { devTokenAbi as abi } from '../engine/index.js'
import { type BotChain, createBot } from './bots/createBot.js'

export const AGENT_TOKENS = parseEther('1000000000')
const AGENT_GAS = parseEther('10000')

/** Gives the dealer and the House gas money and dev tokens. Another account mints, as their nonces are the journal's. */
export async function fundAgents(chain: BotChain, addresses: readonly Address[]): Promise<void> {
  const { rpc, token } = chain
  const minter = createBot(chain, 'banker')
  for (const holder of addresses) {
    await rpc.request('anvil_setBalance', [holder, numberToHex(AGENT_GAS)])
    if (((await readTokenBalance(rpc, { token, holder, at: 'latest' })) ?? 0n) >= AGENT_TOKENS / 2n) continue
    await minter.equip(0n)
    await minter.send(token, encodeFunctionData({ abi, functionName: 'mint', args: [holder, AGENT_TOKENS] }))
  }
}
