import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import { type Endpoint, labelOf } from './endpoint.js'
import { httpEndpoint } from './httpEndpoint.js'
import { EndpointFault, isExecutionFailure, isThrottle, RpcError } from './rpcErrors.js'
import { socketEndpoint } from './socketEndpoint.js'
import { redact, urlSecrets } from './urlSecrets.js'

export type Send = (method: string, params: readonly unknown[]) => Promise<unknown>

export type RequestOptions = {
  /** Errors that the caller will handle, and so that are not retried. By default, a call's failure in the EVM. */
  isFinal?(error: RpcError | EndpointFault): boolean
  signal?: AbortSignal
}

export type Rpc = {
  /** Tries the endpoints in turn, backing off from each that fails. After a few rounds it throws the last error. */
  request<T>(method: string, params?: readonly unknown[], options?: RequestOptions): Promise<T>
  /** The endpoint in use gave a well-formed answer that cannot be right: vet it again, and prefer the next. */
  distrust(): void
  /** Ends every request under way. */
  close(): void
  readonly endpointCount: number
}

export type RpcOptions = {
  urls: readonly string[]
  log: Logger
  /** Over all endpoints, retries included. */
  maxRps?: number | undefined
  timeoutMs?: number | undefined
  /** Why an endpoint must not be used, if so. It is asked before first use, and after any doubt. */
  vet?(send: Send): Promise<string | undefined>
  onRequest?(endpoint: string, method: string, outcome: string): void
}

type Slot = {
  endpoint: Endpoint
  failures: number
  restsUntil: number
  vetting: Promise<void> | undefined
  refusal?: string | undefined
}

export const DEFAULT_TIMEOUT_MS = 20_000
const MAX_BACKOFF_MS = 15_000
const REFUSAL_REST_MS = 5000

const alwaysAnswered = /^eth_(chainId|blockNumber|call|estimateGas|gasPrice|get(Balance|Code|Logs|TransactionCount))$/

export const isSocketUrl = (url: string): boolean => /^wss?:/i.test(url)

/** Spaces calls evenly, so that no second holds more than `perSecond`. */
function createPacer(perSecond: number | undefined): (signal: AbortSignal) => Promise<void> {
  let nextAt = 0
  return async (signal) => {
    if (!perSecond) return
    const now = performance.now()
    const at = Math.max(now, nextAt)
    nextAt = at + 1000 / perSecond
    if (at > now) await sleep(at - now, undefined, { signal })
  }
}

/**
 * JSON-RPC over one or more endpoints. It stays with one for as long as that works, as a single node's answers agree
 * with each other best.
 */
export function createRpc({ urls, log, maxRps, timeoutMs = DEFAULT_TIMEOUT_MS, vet, onRequest }: RpcOptions): Rpc {
  const closed = new AbortController()
  setMaxListeners(0, closed.signal)
  const pace = createPacer(maxRps)
  const secrets = urls.flatMap(urlSecrets)
  const slots = urls.map((url, index): Slot => {
    const options = { url, label: labelOf(url, index, urls.length), timeoutMs }
    const endpoint = isSocketUrl(url) ? socketEndpoint(options) : httpEndpoint(options)
    return { endpoint, failures: 0, restsUntil: 0, vetting: undefined }
  })

  /** The first that is not resting, or else the one that rests least. It moves to the front. */
  function pick(): Slot {
    const now = Date.now()
    const slot = slots.reduce((best, next) =>
      best.restsUntil > now && next.restsUntil < best.restsUntil ? next : best,
    )
    slots.push(...slots.splice(0, slots.indexOf(slot)))
    return slot
  }

  function rest(slot: Slot, error: RpcError | EndpointFault): void {
    // Requests that were in flight together fail together, and count once.
    if (slot.restsUntil <= Date.now()) slot.failures += 1
    const backoff = Math.min(50 * 2 ** slot.failures, MAX_BACKOFF_MS) * (0.5 + Math.random() / 2)
    const asked = error instanceof EndpointFault ? error.retryAfterMs : 0
    slot.restsUntil = Math.max(slot.restsUntil, Date.now() + Math.max(backoff, asked))
    log.debug(`${error.message}. Backing off.`)
  }

  async function send({ endpoint }: Slot, method: string, params: readonly unknown[], signal: AbortSignal) {
    await pace(signal)
    try {
      const result = await endpoint.send(method, params, signal)
      if (result === null && alwaysAnswered.test(method)) {
        throw new EndpointFault(endpoint.label, 'unavailable', `answered ${method} with null`)
      }
      onRequest?.(endpoint.label, method, 'ok')
      return result
    } catch (error) {
      // A provider may repeat the key in its complaint.
      if (error instanceof RpcError) error.message = redact(error.message, secrets)
      const throttled = error instanceof RpcError && isThrottle(error)
      const fault = throttled ? new EndpointFault(endpoint.label, 'throttled', 'is throttling requests') : error
      if (!signal.aborted) onRequest?.(endpoint.label, method, fault instanceof EndpointFault ? fault.kind : 'error')
      throw fault
    }
  }

  async function runVetting(slot: Slot): Promise<void> {
    const { label } = slot.endpoint
    try {
      const refusal = await vet?.((method, params) => send(slot, method, params, closed.signal))
      if (refusal && refusal !== slot.refusal) log.warn(`Refusing ${label}: it ${refusal}`)
      slot.refusal = refusal
      if (!refusal) return
      throw new EndpointFault(label, 'refused', refusal, REFUSAL_REST_MS)
    } catch (error) {
      slot.vetting = undefined
      throw error
    }
  }

  return {
    endpointCount: slots.length,
    async request<T>(method: string, params: readonly unknown[] = [], options: RequestOptions = {}) {
      const { isFinal = isExecutionFailure, signal = closed.signal } = options
      for (let triesLeft = 2 + 2 * slots.length; ; ) {
        closed.signal.throwIfAborted()
        const slot = pick()
        let vetted = false
        try {
          if (slot.restsUntil > Date.now()) await sleep(slot.restsUntil - Date.now(), undefined, { signal })
          slot.vetting ??= runVetting(slot)
          await slot.vetting
          vetted = true
          const result = await send(slot, method, params, signal)
          slot.failures = 0
          return result as T
        } catch (error) {
          if (!(error instanceof RpcError || error instanceof EndpointFault) || (vetted && isFinal(error))) throw error
          rest(slot, error)
          if (--triesLeft === 0) throw error
        }
      }
    },
    distrust() {
      const slot = slots.shift()
      if (!slot) return
      slot.vetting = undefined
      slots.push(slot)
    },
    close() {
      closed.abort()
      for (const { endpoint } of slots) endpoint.close()
    },
  }
}
