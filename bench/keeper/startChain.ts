import { pino } from 'pino'
import { type Address, encodeFunctionData, type Hex, maxUint256, numberToHex } from 'viem'
import { privateKeyToAccount, privateKeyToAddress } from 'viem/accounts'
import { blsKey, deriveRandomnessSecret } from '../../chain/blsKey.js'
import { createRpc } from '../../chain/createRpc.js'
import { createDeployer } from '../../devnet/createDeployer.js'
import { deployContracts } from '../../devnet/deployContracts.js'
import { devKey } from '../../devnet/devKeys.js'
import { loadGames } from '../../devnet/loadGames.js'
import { startAnvil } from '../../devnet/startAnvil.js'
import { devTokenAbi } from '../../engine/index.js'
import { type Book, createBook, type Hub } from '../../test/chaos/createBook.js'

/** Without `to`, it is for the hub. */
export type Call = { from: Address; to?: Address | null; data: Hex; gas?: number }

export type Chain = Hub & {
  rpcUrl: string
  provider: Address
  token: Address
  owner: Address
  keeper: Address
  book: Book
  /** Any index names one of the accounts that hold the token and have approved the hub. */
  player(index: number): Address
  /** Puts calls in the pool, in order. */
  send(calls: readonly Call[]): Promise<Hex[]>
  /** Mines calls in one block, however many, and returns their receipts. It throws if one reverts. */
  mine(calls: readonly Call[]): Promise<Receipt[]>
  /** From now on, blocks of an ordinary size come by themselves. */
  startClock(blockSeconds?: number): Promise<void>
  stop(): Promise<void>
}

type Receipt = { status: Hex; gasUsed: Hex; contractAddress: Address }

export const KEEPER_KEY = devKey('keeper')
export const BLOCK_SECONDS = 2
export const BLOCK_GAS = 30_000_000
const SETUP_BLOCK_GAS = 5_000_000_000
const CALL_GAS = 1_000_000
const CHAIN_ID = 31337
const PLAYERS = 100

const addressOf = (key: Hex): Address => privateKeyToAddress(key).toLowerCase() as Address

/** anvil with the hub and the built-in games. Any address can send, and nothing is mined until it is asked for. */
export async function startChain(): Promise<Chain> {
  const args = ['--auto-impersonate', '--prune-history', '32', '--gas-limit', String(SETUP_BLOCK_GAS)]
  const anvil = await startAnvil({ port: 0, args })
  const log = pino({ level: 'silent' })
  // A request to mine that timed out and was tried again would mine twice.
  const rpc = createRpc({ urls: [anvil.rpcUrl], timeoutMs: 600_000, log })
  const [owner, keeper] = [addressOf(devKey('owner')), addressOf(KEEPER_KEY)]
  const players = Array.from({ length: PLAYERS }, (_, index) => devKey(`bench.${index}`).slice(0, 42) as Address)
  const fund = (address: Address): Promise<unknown> =>
    rpc.request('anvil_setBalance', [address, numberToHex(10n ** 24n)])
  await Promise.all([owner, keeper, ...players].map(fund))

  const account = privateKeyToAccount(devKey('owner'))
  const deployment = await deployContracts(
    createDeployer({ rpc, chainId: CHAIN_ID, account, journal: {}, save() {}, log }),
    {
      owner,
      randomnessKey: blsKey(deriveRandomnessSecret(KEEPER_KEY)).publicKey,
      tokens: [],
      withDevToken: true,
      withDrifted: false,
      games: await loadGames([]),
    },
  )
  await fund(deployment.provider)
  await rpc.request('evm_setAutomine', [false])
  const hub = { ...deployment, token: deployment.token as Address, rpc, chainId: CHAIN_ID }

  const chain: Chain = {
    ...hub,
    rpcUrl: anvil.rpcUrl,
    owner,
    keeper,
    book: createBook(hub),
    player: (index) => players[index % PLAYERS] as Address,
    async send(calls) {
      const hashes: Hex[] = []
      for (const { to = hub.hub, gas = CALL_GAS, ...call } of calls)
        hashes.push(await rpc.request('eth_sendTransaction', [{ ...call, to, gas: numberToHex(gas) }]))
      return hashes
    },
    async mine(calls) {
      const hashes = await chain.send(calls)
      await rpc.request('evm_mine')
      await chain.book.update()
      const mined = await rpc.request<(Receipt & { transactionHash: Hex })[]>('eth_getBlockReceipts', ['latest'])
      const receipts = new Map(mined.map((receipt) => [receipt.transactionHash, receipt]))
      return hashes.map((hash, index) => {
        const receipt = receipts.get(hash)
        if (receipt?.status === '0x1') return receipt
        throw new Error(`The call ${calls[index]?.data.slice(0, 74)}… ${receipt ? 'reverted' : 'was not mined'}.`)
      })
    },
    async startClock(blockSeconds = BLOCK_SECONDS) {
      await rpc.request('evm_setBlockGasLimit', [numberToHex(BLOCK_GAS)])
      await chain.mine([])
      await rpc.request('evm_setIntervalMining', [blockSeconds])
    },
    async stop() {
      rpc.close()
      await anvil.stop()
    },
  }

  const [abi, to] = [devTokenAbi, chain.token]
  await chain.mine(
    players.flatMap((from) => [
      { from, to, data: encodeFunctionData({ abi, functionName: 'mint', args: [from, 10n ** 27n] }) },
      { from, to, data: encodeFunctionData({ abi, functionName: 'approve', args: [hub.hub, maxUint256] }) },
    ]),
  )
  return chain
}
