import http, { type IncomingMessage } from 'node:http'
import https from 'node:https'
import { pipeline, type Readable } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { type Endpoint, type EndpointOptions, MAX_RESPONSE_BYTES, unwrap } from './endpoint.js'
import { EndpointFault, RpcError } from './rpcErrors.js'

const MAX_RETRY_AFTER_MS = 60_000

/** `Retry-After` is seconds or a date. */
export function retryAfterMs(header: string | undefined): number {
  const ms = Number(header) * 1000 || Date.parse(header ?? '') - Date.now() || 0
  return Math.min(Math.max(ms, 0), MAX_RETRY_AFTER_MS)
}

async function readBody(label: string, response: IncomingMessage): Promise<string> {
  const isZipped = response.headers['content-encoding'] === 'gzip'
  // An error in the pipeline surfaces in the loop below.
  const body: Readable = isZipped ? pipeline(response, createGunzip(), () => {}) : response
  // Text is collected as it comes. Large buffers that linger would bring on full garbage collections.
  let text = ''
  for await (const chunk of body.setEncoding('utf8')) {
    text += chunk
    if (text.length > MAX_RESPONSE_BYTES)
      throw new EndpointFault(label, 'oversized', `sent over ${MAX_RESPONSE_BYTES} bytes`)
  }
  return text
}

function interpret(label: string, { statusCode = 0, headers }: IncomingMessage, body: string): unknown {
  const status = `answered HTTP ${statusCode}`
  if (statusCode === 429) throw new EndpointFault(label, 'throttled', status, retryAfterMs(headers['retry-after']))
  if (statusCode === 413) throw new EndpointFault(label, 'oversized', status)
  try {
    return unwrap(label, JSON.parse(body))
  } catch (error) {
    // Some servers send a proper JSON-RPC error under a 4xx or 500.
    if (error instanceof RpcError && statusCode <= 500) throw error
    const detail = statusCode === 200 ? 'sent something that is no JSON-RPC response' : status
    throw new EndpointFault(label, 'unavailable', detail, retryAfterMs(headers['retry-after']))
  }
}

export function httpEndpoint({ url, label, timeoutMs }: EndpointOptions): Endpoint {
  const transport = new URL(url).protocol === 'https:' ? https : http
  const agent = new transport.Agent({ keepAlive: true })
  const headers = { 'content-type': 'application/json', 'accept-encoding': 'gzip' }
  let id = 0

  return {
    label,
    close: () => agent.destroy(),
    async send(method, params, signal) {
      const request = transport.request(url, { method: 'POST', agent, headers, signal })
      let timedOut = false
      const timer = setTimeout(() => {
        timedOut = true
        request.destroy()
      }, timeoutMs)
      try {
        const response = await new Promise<IncomingMessage>((resolve, reject) => {
          request.on('response', resolve).on('error', reject)
          request.end(JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params }))
        })
        return interpret(label, response, await readBody(label, response))
      } catch (error) {
        signal.throwIfAborted()
        if (error instanceof RpcError || error instanceof EndpointFault) throw error
        if (timedOut) throw new EndpointFault(label, 'timeout', `did not answer within ${timeoutMs} ms`)
        const { code = 'connection lost' } = error as NodeJS.ErrnoException
        throw new EndpointFault(label, 'unavailable', `cannot be reached (${code})`)
      } finally {
        clearTimeout(timer)
      }
    },
  }
}
