import { printable } from '../engine/printable.js'
import { EndpointFault, RpcError } from './rpcErrors.js'

/** One JSON-RPC server. `send` makes one try, and throws an `RpcError` or an `EndpointFault`. */
export type Endpoint = {
  /** Safe to log. */
  label: string
  send(method: string, params: readonly unknown[], signal: AbortSignal): Promise<unknown>
  close(): void
}

export const MAX_RESPONSE_BYTES = 64 * 1024 * 1024

export type EndpointOptions = { url: string; label: string; timeoutMs: number }

/** Only the scheme, host and port: providers put keys in the path, the query and the user name. */
export function labelOf(url: string, index: number, count: number): string {
  const { protocol, host } = new URL(url)
  return `RPC endpoint ${count > 1 ? `${index + 1} ` : ''}(${protocol}//${host})`
}

const MAX_MESSAGE = 500

/** A word that the cut goes through is dropped whole: half a secret would escape redaction. */
function shorten(message: string): string {
  const short = printable(message, MAX_MESSAGE + 1)
  return short.length > MAX_MESSAGE ? short.slice(0, short.lastIndexOf(' ') + 1).concat('…') : short
}

/** The result in a JSON-RPC response. */
export function unwrap(label: string, response: unknown): unknown {
  if (typeof response === 'object' && response !== null) {
    if ('error' in response && response.error) {
      const { error } = response
      const fields: { code?: number; message?: unknown; data?: unknown } =
        typeof error === 'object' ? error : { message: error }
      throw new RpcError(label, { ...fields, message: shorten(String(fields.message)) })
    }
    if ('result' in response) return response.result
  }
  throw new EndpointFault(label, 'unavailable', 'sent JSON that is no JSON-RPC response')
}
