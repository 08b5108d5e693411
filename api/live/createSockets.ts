import { type IncomingMessage, STATUS_CODES } from 'node:http'
import type { Duplex } from 'node:stream'
import type { GraphQLError } from 'graphql'
import { CloseCode, GRAPHQL_TRANSPORT_WS_PROTOCOL } from 'graphql-ws'
import { type WebSocket, WebSocketServer } from 'ws'
import type { Service } from '../createService.js'
import { limits as requestLimits } from '../limits/limits.js'
import { formatError, httpRefusal, originNotAllowed } from '../refusal.js'
import type { Subscribe } from './createSubscribe.js'
import type { LiveLimits } from './liveLimits.js'
import { serveSocket } from './serveSocket.js'

export type Sockets = {
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void
  close(): Promise<void>
}

/** The graphql-ws client connects again after this code. */
const GOING_AWAY = 1001
const GOODBYE_MS = 1000

function refuse(socket: Duplex, error: GraphQLError): void {
  const { status, headers } = Object(error.extensions.http)
  const body = JSON.stringify({ errors: [formatError(error)] })
  const all = { ...headers, connection: 'close', 'content-type': 'application/json' }
  const lines = Object.entries({ ...all, 'content-length': Buffer.byteLength(body) }).map((pair) => pair.join(': '))
  socket.on('error', () => {})
  socket.end([`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...lines, '', body].join('\r\n'), () => socket.destroy())
}

/** Admits websockets, and closes them all at the end. */
export function createSockets(service: Service, subscribe: Subscribe, limits: LiveLimits): Sockets {
  const { guard, log } = service
  const server = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: requestLimits.bodyBytes,
    // One client's flood of messages must leave turns to the others.
    allowSynchronousEvents: false,
    handleProtocols: (offered) =>
      offered.has(GRAPHQL_TRANSPORT_WS_PROTOCOL) ? GRAPHQL_TRANSPORT_WS_PROTOCOL : ([...offered][0] ?? false),
  })
  const open = new Map<WebSocket, () => void>()
  let isClosed = false

  function whyRefused({ headers }: IncomingMessage, client: string): GraphQLError | undefined {
    // A browser applies no CORS to a websocket.
    if (!guard.allowsOrigin(headers.origin, headers.host)) return originNotAllowed()
    return isClosed ? httpRefusal('SERVER_BUSY', 'The server is stopping. Try again.', 503, 1) : guard.admit(client)
  }

  function accept(socket: WebSocket, client: string): void {
    socket.on('error', (error) => log.debug({ err: error }, 'A websocket failed'))
    open.set(socket, serveSocket(socket, { service, subscribe, limits, client }))
    socket.once('close', () => open.delete(socket))
    if (socket.protocol === GRAPHQL_TRANSPORT_WS_PROTOCOL) return
    socket.close(CloseCode.SubprotocolNotAcceptable, `Use the subprotocol ${GRAPHQL_TRANSPORT_WS_PROTOCOL}.`)
  }

  return {
    upgrade(request, socket, head) {
      const client = guard.clientOf(request)
      const place = whyRefused(request, client) ?? guard.subscribe(client)
      if (typeof place !== 'function') refuse(socket, place)
      else server.handleUpgrade(request, socket.once('close', place), head, (opened) => accept(opened, client))
    },
    async close() {
      isClosed = true
      const closed = [...open].map(([socket, release]) => {
        release()
        socket.close(GOING_AWAY, 'The server is stopping.')
        return new Promise((resolve) => socket.once('close', resolve))
      })
      const timer = setTimeout(() => {
        for (const socket of open.keys()) socket.terminate()
      }, GOODBYE_MS)
      await Promise.all(closed)
      clearTimeout(timer)
    },
  }
}
