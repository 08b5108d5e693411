import { setTimeout as sleep } from 'node:timers/promises'
import type { Address } from 'viem'
import { createRpc, type Send } from '../chain/createRpc.js'
import { labelOf } from '../chain/endpoint.js'
import { probeHub, readHub } from '../chain/hubViews.js'
import { anotherHub, type HubIdentity } from '../db/bindDatabase.js'
import { describeError } from '../engine/printable.js'
import { SetupError } from '../engine/setupError.js'
import type { Context } from './runCommand.js'

export type Probe = { label: string } & (
  | { chainId: number; found: Awaited<ReturnType<typeof probeHub>>; startBlock: bigint | undefined }
  | { chainId?: undefined; found: 'unreachable'; reason: string }
)

/** A provider may fail for a moment. One that fails for longer at the very first start is likely a wrong URL. */
const PATIENCE_MS = 4000
const PROBE_TIMEOUT_MS = 2500

/** Asks each endpoint for its chain, and what it has at the hub's address. With an adapter, any contract is a hub. */
export async function probeEndpoints(
  { settings, log, signal }: Context<'RPC_URL' | 'HUB_ADDRESS'>,
  isAdapted: boolean,
): Promise<Probe[]> {
  const { RPC_URL: urls, HUB_ADDRESS: hub, START_BLOCK, RPC_MAX_RPS, RPC_TIMEOUT_MS } = settings
  const deadline = Date.now() + PATIENCE_MS
  const maxRps = RPC_MAX_RPS && RPC_MAX_RPS / urls.length

  async function probe(url: string, index: number): Promise<Probe> {
    const label = labelOf(url, index, urls.length)
    const rpc = createRpc({ urls: [url], log, maxRps, timeoutMs: Math.min(RPC_TIMEOUT_MS, PROBE_TIMEOUT_MS) })
    const send: Send = (method, params) => rpc.request(method, params, { signal })
    try {
      const [chainId, found] = [Number(await send('eth_chainId', [])), await probeHub(send, hub)]
      if (isAdapted && found !== 'empty') return { label, chainId, found: 'hub', startBlock: undefined }
      const isAsked = found === 'hub' && START_BLOCK !== undefined
      const startBlock = isAsked ? await readHub(rpc, { hub, at: 'latest' }, 'startBlock') : undefined
      return { label, chainId, found, startBlock }
    } catch (error) {
      return { label, found: 'unreachable', reason: describeError(error) }
    } finally {
      rpc.close()
    }
  }

  for (;;) {
    const probes = await Promise.all(urls.map(probe))
    if (probes.some(({ found }) => found !== 'unreachable') || Date.now() > deadline) return probes
    await sleep(200, undefined, { signal })
  }
}

/** Why `HUB_ADDRESS` cannot be followed, if an endpoint answered and none has a hub there. */
export function refuseNonHub(probes: readonly Probe[], hub: Address): void {
  const answer = probes.find(({ found }) => found !== 'unreachable')
  if (!answer || probes.some(({ found }) => found === 'hub')) return
  const what = answer.found === 'empty' ? 'has no code' : 'is a contract, but no Potkeeper hub,'
  const hint = answer.found === 'empty' ? '' : ' A hub of your own needs an adapter: see docs/other-hubs.md.'
  throw new SetupError(
    `HUB_ADDRESS ${hub} ${what} on chain ${answer.chainId}. Check it and RPC_URL, or run \`potkeeper deploy\`.${hint}`,
  )
}

/** An endpoint of another chain may have a later hub at this address, so one that fits is enough. */
export function refuseLateStart(probes: readonly Probe[], given: bigint | undefined): void {
  const blocks = probes.flatMap((probe) => (probe.found === 'hub' ? (probe.startBlock ?? []) : []))
  if (given === undefined || blocks.length === 0 || blocks.some((block) => given <= block)) return
  throw new SetupError(
    `START_BLOCK ${given} is after the hub's first event, in block ${blocks[0]}. A log can only be verified from its ` +
      'start: leave START_BLOCK out.',
  )
}

function unreachable(probes: readonly Probe[]): SetupError {
  const reasons = probes.flatMap((probe) => (probe.found === 'unreachable' ? [probe.reason] : []))
  return new SetupError(`${reasons.join('. ')}. Check RPC_URL.`)
}

export function refuseUnreachable(probes: readonly Probe[]): void {
  if (probes.every(({ found }) => found === 'unreachable')) throw unreachable(probes)
}

/**
 * The chain to follow: the database's if it has one, and else that of the first endpoint with the hub. A database
 * that knows its hub starts even while the provider is down, as an outage must not become a crash loop.
 */
export function chooseChain(probes: readonly Probe[], hub: Address, bound: HubIdentity | undefined): HubIdentity {
  const served = probes.flatMap(({ found, chainId }) => (found === 'hub' ? [chainId] : []))
  const [first] = served
  if (bound) {
    const isAnother = bound.hub !== hub || (served.length === probes.length && !served.includes(bound.chainId))
    if (isAnother) throw anotherHub(bound, first === undefined ? hub : `${hub} on chain ${first}`)
    return bound
  }
  if (first !== undefined) return { chainId: first, hub }
  throw unreachable(probes)
}
