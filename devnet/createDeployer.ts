import type { Logger } from 'pino'
import { type Address, getContractAddress, type Hex, keccak256, type LocalAccount, stringToHex } from 'viem'
import { batcherDeployment, findBatcher } from '../chain/batcher.js'
import type { Rpc } from '../chain/createRpc.js'
import { RpcError } from '../chain/rpcErrors.js'
import { broadcast, type Call, getReceipt, nextNonce, sign, simulate, waitForReceipt } from '../chain/transact.js'
import { printable } from '../engine/printable.js'
import { SetupError } from '../engine/setupError.js'

export type Deployer = {
  address: Address
  /** The same code is one contract, unless it is given another `salt`. */
  create(name: string, code: Hex, salt?: string): Promise<Address>
  /** Whether an earlier run has signed that creation. */
  remembers(code: Hex, salt: string): boolean
  /** Whether the chain would allow this call. */
  mayCall(call: Required<Call>): Promise<boolean>
  /** Throws, and sends nothing, if the chain would refuse to create the contract. */
  rehearse(name: string, code: Hex): Promise<void>
  /** Returns the hash of its transaction. */
  call(name: string, call: Required<Call>): Promise<Hex>
  /** Deploys the keeper's batcher, if the chain lacks it and can have it. */
  addBatcher(): Promise<void>
}

/** Each transaction that was signed, under the hash of what it does. */
export type DeployJournal = Record<string, { hash: Hex; nonce: number }>

export type DeployerOptions = {
  rpc: Rpc
  chainId: number
  account: LocalAccount
  journal: DeployJournal
  /** Called before each broadcast, so that an interrupted run finds every transaction that may have been sent. */
  save(journal: DeployJournal): void
  log: Logger
  /** What an error calls the account. */
  title?: string
}

export const MINING_TIMEOUT_MS = 300_000

const keyOf = ({ to = '0x', data }: Call, salt: string): Hex =>
  keccak256(`${to}${data.slice(2)}${stringToHex(salt).slice(2)}`)

/** Sends transactions one at a time, and none that its journal shows to have been mined already. */
export function createDeployer(options: DeployerOptions): Deployer {
  const { rpc, chainId, account, journal, save, log, title = 'The deployer' } = options
  const address = account.address.toLowerCase() as Address

  /** Whether an earlier run's transaction is on this chain, or gets there now. */
  async function resume(hash: Hex): Promise<boolean> {
    const receipt = await getReceipt(rpc, hash)
    if (receipt) return receipt.succeeded
    if (!(await rpc.request('eth_getTransactionByHash', [hash]))) return false
    return (await waitForReceipt(rpc, hash, { timeoutMs: MINING_TIMEOUT_MS })).succeeded
  }

  async function sendOnce(name: string, call: Call, salt = ''): Promise<DeployJournal[string]> {
    const key = keyOf(call, salt)
    const earlier = journal[key]
    if (earlier && (await resume(earlier.hash))) return earlier

    const simulation = await simulate(rpc, address, call)
    if (!simulation.ok) throw new Error(`The chain refuses ${name}. ${simulation.message}`)
    const nonce = await nextNonce(rpc, address)
    const signed = await sign(rpc, account, { ...call, chainId, nonce, gas: simulation.gas })
    journal[key] = { hash: signed.hash, nonce }
    save(journal)
    await broadcast(rpc, signed).catch((error) => {
      if (!(error instanceof RpcError && /insufficient funds/i.test(error.message))) throw error
      throw new SetupError(`${title} ${address} cannot pay for ${name}. Fund it and run this again: it resumes.`)
    })
    const receipt = await waitForReceipt(rpc, signed.hash, { timeoutMs: MINING_TIMEOUT_MS })
    if (!receipt.succeeded) throw new Error(`Transaction ${signed.hash}, for ${name}, reverted.`)
    log.info(`Mined ${name} in ${signed.hash}`)
    return { hash: signed.hash, nonce }
  }

  return {
    address,
    async create(name, code, salt) {
      const nonce = BigInt((await sendOnce(name, { data: code }, salt)).nonce)
      return getContractAddress({ from: address, nonce }).toLowerCase() as Address
    },
    remembers: (code, salt) => keyOf({ data: code }, salt) in journal,
    mayCall: async (call) => (await simulate(rpc, address, call, 'latest')).ok,
    async rehearse(name, code) {
      const simulation = await simulate(rpc, address, { data: code })
      if (!simulation.ok)
        throw new SetupError(`The constructor of ${name} fails: ${printable(simulation.message, 600)}`)
    },
    async call(name, call) {
      return (await sendOnce(name, call)).hash
    },
    async addBatcher() {
      if ((await findBatcher(rpc)) === 'deployable') await sendOnce('the batcher', batcherDeployment)
    },
  }
}
