import { type Address, encodeDeployData, type Hex, numberToHex } from 'viem'
import { pvpHubBytecode } from '../../devnet/generated/bytecode.js'
import { startAnvil } from '../../devnet/startAnvil.js'
import { accept, pvpHubAbi, reject, type Verdict } from '../../engine/index.js'
import { SetupError } from '../../engine/setupError.js'
import { cast } from '../play/cast.js'
import { blockAt, CHAIN_ID } from '../play/position.js'

/** A call from the hub, at a time, with this in the hub's storage. It goes to the game unless it says otherwise. */
export type View = { data: Hex; time: bigint; hubStorage?: Record<Hex, Hex>; to?: Address }

export type GameChain = {
  /** Each view's result, or why it failed. */
  view(views: readonly View[]): Promise<Verdict<Hex>[]>
  stop(): Promise<void>
}

type Request = { method: string; params: unknown[] }
type Reply = { id: number; result?: unknown; error?: { code: number; message: string } }

/** The most that one transaction may use (EIP-7825). */
const GAS = numberToHex(16_777_216)
/** anvil refuses a request of over 2 MB. */
const MAX_BATCH_BYTES = 1_000_000

/** Gives the game's creation code, once it has deployed whatever that needs. */
export type GameMaker = (deploy: (bytecode: Hex) => Promise<Address>) => Promise<Hex>

/** anvil with the real hub and a game. Nothing is mined after that: each call brings its own time and ledger. */
export async function startGameChain(bytecode: Hex | GameMaker): Promise<GameChain> {
  const args = ['--auto-impersonate', '--chain-id', String(CHAIN_ID), '--base-fee', '0', '--gas-price', '0']
  const anvil = await startAnvil({ port: 0, args: [...args, '--disable-min-priority-fee', '--accounts', '1'] })

  async function post(requests: readonly string[]): Promise<Reply[]> {
    const headers = { 'content-type': 'application/json' }
    const response = await fetch(anvil.rpcUrl, { method: 'POST', headers, body: `[${requests.join()}]` })
    const replies: unknown = await response.json()
    if (!Array.isArray(replies)) throw new Error(`anvil refused a batch of calls: ${JSON.stringify(replies)}`)
    return replies
  }

  async function send(requests: readonly Request[]): Promise<Reply[]> {
    const replies: Reply[] = []
    let [batch, bytes] = [[] as string[], 0]
    for (const [id, request] of requests.entries()) {
      const text = JSON.stringify({ jsonrpc: '2.0', id, ...request })
      batch.push(text)
      bytes += text.length
      if (bytes < MAX_BATCH_BYTES && id < requests.length - 1) continue
      for (const reply of await post(batch)) replies[reply.id] = reply
      ;[batch, bytes] = [[], 0]
    }
    return replies
  }

  async function deploy(data: Hex): Promise<Address> {
    const creation = { from: cast.deployer, data, gas: GAS, gasPrice: '0x0' }
    const [trial] = await send([{ method: 'eth_call', params: [creation, 'latest'] }])
    if (trial?.error || trial?.result === '0x') {
      const cause = trial.error?.message ?? 'it leaves no code'
      throw new SetupError(
        `The contract does not deploy: ${cause}. Give its creation code, with any constructor arguments.`,
      )
    }
    const [sent] = await send([{ method: 'eth_sendTransactionSync', params: [creation] }])
    if (!sent?.result) throw new Error(`anvil did not mine a deployment: ${sent?.error?.message}`)
    return (sent.result as { contractAddress: Address }).contractAddress
  }

  function verdictOf({ result, error }: Reply): Verdict<Hex> {
    if (!error) return accept(result as Hex)
    // Anything else is anvil's own failure, which must not pass for a refusal.
    if (error.code === 3 || /revert|EVM error|out of gas/i.test(error.message)) return reject(error.message)
    throw new Error(`anvil failed a call: ${error.message}`)
  }

  try {
    await deploy(encodeDeployData({ abi: pvpHubAbi, bytecode: pvpHubBytecode, args: [cast.deployer, cast.deployer] }))
    const game = await deploy(typeof bytecode === 'function' ? await bytecode(deploy) : bytecode)
    const requestOf = ({ data, time, hubStorage, to = game }: View): Request => {
      const state = hubStorage ? { [cast.hub]: { stateDiff: hubStorage } } : {}
      const block = { time: numberToHex(time), number: numberToHex(blockAt(time)) }
      return { method: 'eth_call', params: [{ from: cast.hub, to, data, gas: GAS }, 'latest', state, block] }
    }
    return { view: async (views) => (await send(views.map(requestOf))).map(verdictOf), stop: anvil.stop }
  } catch (error) {
    await anvil.stop()
    throw error
  }
}
