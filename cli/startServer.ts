import { createServer, IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Duplex } from 'node:stream'
import { describeError } from '../engine/printable.js'
import { SetupError } from '../engine/setupError.js'
import type { Context } from './runCommand.js'

export type Route = (request: IncomingMessage, response: ServerResponse) => unknown

export type Upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer) => void

export type Server = {
  url: string
  /**
   * Until this is called, `/health` answers, `/ready` says no, and every other request waits. A route such as
   * `/media/*` takes every path below its folder.
   */
  mount(routes: Record<string, Route>): void
  /** Takes the websockets of one path. */
  onUpgrade(path: string, upgrade: Upgrade): void
}

export function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' })
  response.end(`${JSON.stringify(body)}\n`)
}

/**
 * Once a server takes any upgrade, Node gives it every request that offers one. Some clients offer HTTP/2 with each
 * request, and expect a plain answer. So only a request that `isTaken` may count as an upgrade.
 */
function requestClass(isTaken: (request: IncomingMessage) => boolean): typeof IncomingMessage {
  const offers = new WeakSet<IncomingMessage>()
  return class extends IncomingMessage {
    get upgrade(): boolean {
      return offers.has(this) && (this.method === 'CONNECT' || isTaken(this))
    }
    set upgrade(isOffered: boolean) {
      if (isOffered) offers.add(this)
      else offers.delete(this)
    }
  }
}

const pathOf = ({ url = '' }: IncomingMessage): string => url.split('?')[0] ?? ''

/** The process's one HTTP server. It listens before anything else starts, so that a taken port costs nothing. */
export async function startServer({ settings: { HOST, PORT }, log, defer }: Context): Promise<Server> {
  let routes = new Map<string, Route>([
    ['/ready', (_, response) => sendJson(response, 503, { ready: false, reason: 'Starting.' })],
  ])
  let markMounted = (): void => {}
  const mounted = new Promise<void>((resolve) => {
    markMounted = resolve
  })

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const path = pathOf(request)
    if (path === '/health') return sendJson(response, 200, { alive: true })
    if (!routes.has(path)) await mounted
    const route = routes.get(path) ?? routes.get(`/${path.split('/')[1]}/*`)
    if (route) return route(request, response)
    return sendJson(response, 404, {
      error: `Not found. This process serves /health, ${[...routes.keys()].join(', ')}.`,
    })
  }

  const upgrades = new Map<string, Upgrade>()
  const isTaken = (request: IncomingMessage): boolean =>
    request.headers.upgrade?.toLowerCase() === 'websocket' && upgrades.has(pathOf(request))
  const server = createServer({ IncomingMessage: requestClass(isTaken) }, (request, response) => {
    answer(request, response).catch((error) => {
      log.warn(`A request failed: ${describeError(error)}`)
      if (response.headersSent) response.destroy()
      else sendJson(response, 500, { error: 'Internal error.' })
    })
  })
  server.on('upgrade', (request, socket, head) => upgrades.get(pathOf(request))?.(request, socket, head))
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(PORT, HOST, resolve)).catch(
    (error) => {
      throw new SetupError(
        error.code === 'EADDRINUSE'
          ? `Port ${PORT} is in use. Stop what listens on it, or choose another with --port or PORT.`
          : `Cannot listen on ${HOST} port ${PORT} (${error.code}). Check HOST and PORT.`,
      )
    },
  )
  defer(() => server.close().closeAllConnections())

  const host = ['0.0.0.0', '::'].includes(HOST) ? '127.0.0.1' : HOST
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    onUpgrade: (path, upgrade) => void upgrades.set(path, upgrade),
    mount(all) {
      routes = new Map(Object.entries(all))
      markMounted()
    },
  }
}
