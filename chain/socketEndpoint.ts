import WebSocket from 'ws'
import { type Endpoint, type EndpointOptions, MAX_RESPONSE_BYTES, unwrap } from './endpoint.js'
import { EndpointFault } from './rpcErrors.js'

type Message = { id?: number; method?: string; params?: { result?: unknown } } | null
type Connection = { socket: WebSocket; opened: Promise<void>; calls: Map<number, (answer: unknown) => void> }

export type SocketOptions = EndpointOptions & {
  onNotification?(result: unknown): void
  /** Subscriptions end with their connection. */
  onClose?(): void
}

/** A websocket that connects on first use, and again on the first use after it closes. */
export function socketEndpoint({ url, label, timeoutMs, onNotification, onClose }: SocketOptions): Endpoint {
  let current: Connection | undefined
  let lastId = 0

  function open(): Connection {
    const socket = new WebSocket(url, { maxPayload: MAX_RESPONSE_BYTES, handshakeTimeout: timeoutMs })
    const connection: Connection = {
      socket,
      opened: new Promise((done) => socket.once('open', done)),
      calls: new Map(),
    }
    let fault = new EndpointFault(label, 'unavailable', 'closed its websocket')
    socket.on('error', ({ code = 'handshake refused' }: NodeJS.ErrnoException) => {
      const kind = code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH' ? 'oversized' : 'unavailable'
      fault = new EndpointFault(label, kind, `cannot be reached (${code})`)
    })
    socket.on('close', () => {
      if (current === connection) current = undefined
      for (const settle of connection.calls.values()) settle(fault)
      onClose?.()
    })
    socket.on('message', (data) => {
      let message: Message
      try {
        message = JSON.parse(data.toString())
      } catch {
        return socket.terminate()
      }
      if (message?.method === 'eth_subscription') onNotification?.(message.params?.result)
      else connection.calls.get(message?.id ?? 0)?.(message)
    })
    return connection
  }

  function close(): void {
    current?.socket.terminate()
    current = undefined
  }

  return {
    label,
    close,
    async send(method, params, signal) {
      signal.throwIfAborted()
      current ??= open()
      const connection = current
      const id = ++lastId
      const answer = await new Promise<unknown>((resolve) => {
        const settle = (outcome: unknown): void => {
          clearTimeout(timer)
          signal.removeEventListener('abort', settle)
          connection.calls.delete(id)
          resolve(outcome)
        }
        const timer = setTimeout(() => {
          settle(new EndpointFault(label, 'timeout', `did not answer within ${timeoutMs} ms`))
          // It may be open and silent for good.
          if (current === connection) close()
        }, timeoutMs)
        signal.addEventListener('abort', settle)
        connection.calls.set(id, settle)
        void connection.opened.then(() =>
          connection.socket.send(JSON.stringify({ jsonrpc: '2.0', id, method, params })),
        )
      })
      signal.throwIfAborted()
      if (answer instanceof EndpointFault) throw answer
      return unwrap(label, answer)
    },
  }
}
