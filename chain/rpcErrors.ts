import type { Hex } from 'viem'

// These errors name an endpoint by its label and never by its URL, which often holds a key.

/** The node answered, with a JSON-RPC error. */
export class RpcError extends Error {
  override name = 'RpcError'
  readonly code: number | undefined
  readonly data: unknown
  /** The node's own words. They may repeat a secret, so they are for matching and never for showing. */
  readonly detail: string

  constructor(endpoint: string, error: { code?: number; message: string; data?: unknown }) {
    super(`${endpoint}: ${error.message}`)
    this.code = error.code
    this.data = error.data
    this.detail = error.message
  }
}

export type FaultKind = 'throttled' | 'timeout' | 'oversized' | 'unavailable' | 'refused'

/** The endpoint gave no usable answer. Another endpoint, or a later try, may. */
export class EndpointFault extends Error {
  override name = 'EndpointFault'

  constructor(
    endpoint: string,
    readonly kind: FaultKind,
    detail: string,
    readonly retryAfterMs = 0,
  ) {
    super(`${endpoint} ${detail}`)
  }
}

const throttleWords = /rate.?limit|too many requests|throttl|quota|compute units|capacity|credits|request (rate|count)/i
const executionWords =
  /revert|out ?of ?gas|invalid ?(fe)?opcode|invalid ?jump|opcodenotfound|stack ?(under|over)flow|stack limit reached|evm ?error|vm (execution|exception)|gas required exceeds|write protection|return data out of bounds|gas uint64 overflow/i

export function isThrottle(error: RpcError): boolean {
  return !isExecutionFailure(error) && (error.code === 429 || throttleWords.test(error.message))
}

/** Whether the call itself failed in the EVM, as it would on any node. */
export function isExecutionFailure(error: unknown): boolean {
  return error instanceof RpcError && (error.code === 3 || executionWords.test(error.message))
}

/** What a failed call returned. Nodes put it in `data`, or one level down. */
export function revertData(error: RpcError): Hex | undefined {
  const { data } = error
  const inner = typeof data === 'object' && data !== null && 'data' in data ? data.data : data
  return typeof inner === 'string' ? (inner.match(/0x[0-9a-f]{8,}/i)?.[0] as Hex | undefined) : undefined
}
