import { LRUCache } from 'lru-cache'
import { type Address, decodeFunctionResult, encodeFunctionData, type Hex, parseAbi } from 'viem'
import { getBlock } from '../../chain/blocks.js'
import { type BlsKey, randomnessMessage } from '../../chain/blsKey.js'
import { callView } from '../../chain/callView.js'
import type { Rpc } from '../../chain/createRpc.js'
import { blsRandomnessAbi as abi } from '../../engine/index.js'
import type { WarnOnce } from '../createWarnOnce.js'
import type { HubCall, NoCall } from './prepareCall.js'

export type RandomnessCaller = Record<
  'deliver' | 'rearm',
  (provider: Address, requestId: bigint) => Promise<HubCall | NoCall>
> & {
  /** Warns if the provider wants signatures of another key. */
  check(provider: Address): Promise<unknown>
}

type Options = { rpc: Rpc; chainId: number; randomnessKey: BlsKey; warnOnce: WarnOnce }

/** A provider that gets its result elsewhere, and keeps one that the hub failed to take. */
const keptResultAbi = parseAbi([
  'function isDeliverable(uint256 id) view returns (bool)',
  'function deliver(uint256 id)',
])

const notOurs: NoCall = {
  reason: "This keeper does not hold the key of the lobby's randomness provider",
  isAnothers: true,
}
const notYet: NoCall = { reason: "The lobby's randomness provider has no result yet", isAnothers: true }

/** Makes the calls to randomness providers. */
export function createRandomnessCaller({ rpc, chainId, randomnessKey, warnOnce }: Options): RandomnessCaller {
  const ourKey = `0x${randomnessKey.publicKey.map((word) => word.toString(16).padStart(64, '0')).join('')}`
  const read = (to: Address, data: Hex): Promise<Hex | undefined> => callView(rpc, { to, data }, 'latest')
  // A provider's key never changes, but a lagging node may not have the provider yet.
  const kinds = new LRUCache<Address, 'ours' | 'theirs' | 'keyless'>({
    max: 100,
    ttl: 60_000,
    async fetchMethod(provider) {
      const key = await read(provider, encodeFunctionData({ abi, functionName: 'publicKey' }))
      if (key?.length !== ourKey.length) return 'keyless'
      if (key === ourKey) return 'ours'
      warnOnce(
        `This keeper does not hold the key of the randomness provider ${provider.toLowerCase()}. Unless someone else ` +
          'delivers, it will cancel the matches that wait for randomness. If the provider is yours, set RANDOMNESS_KEY.',
      )
      return 'theirs'
    },
  })

  /** The message is built here, and not taken from the provider, so that the key signs nothing but a request. */
  async function sign(provider: Address, requestId: bigint): Promise<HubCall | NoCall> {
    const request = { abi, functionName: 'requests', args: [requestId] } as const
    const data = await read(provider, encodeFunctionData(request))
    const [blockNumber] = data ? decodeFunctionResult({ ...request, data }) : [0n]
    if (blockNumber === 0n) return { reason: `Request ${requestId} is not open` }
    const { hash: blockHash } = await getBlock(rpc, blockNumber)
    const signature = randomnessKey.sign(randomnessMessage({ chainId, provider, requestId, blockHash }))
    return { to: provider, data: encodeFunctionData({ abi, functionName: 'deliver', args: [requestId, signature] }) }
  }

  async function finishDelivery(provider: Address, requestId: bigint): Promise<HubCall | NoCall> {
    const call = (functionName: 'isDeliverable' | 'deliver'): Hex =>
      encodeFunctionData({ abi: keptResultAbi, functionName, args: [requestId] })
    return /^0x0{63}1$/.test((await read(provider, call('isDeliverable'))) ?? '')
      ? { to: provider, data: call('deliver') }
      : notYet
  }

  return {
    check: (provider) => kinds.fetch(provider),
    async deliver(provider, requestId) {
      const kind = await kinds.fetch(provider)
      if (kind === 'theirs') return notOurs
      return kind === 'ours' ? sign(provider, requestId) : finishDelivery(provider, requestId)
    },
    async rearm(provider, requestId) {
      // Arming a request that nobody here can answer would only put off its cancel.
      if ((await kinds.fetch(provider)) !== 'ours') return notOurs
      return { to: provider, data: encodeFunctionData({ abi, functionName: 'rearm', args: [requestId] }) }
    },
  }
}
