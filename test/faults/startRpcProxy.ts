import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { WebSocket, WebSocketServer } from 'ws'

/**
 * A provider in front of a real node. `proxy.fault` may answer a request itself: it gets the request and
 * `forward(request)`, which gives the node's JSON-RPC response. It returns such a response, or
 * `{ http: [status, body, headers] }`, 'hang', 'reset', or nothing to let the request through.
 */
export async function startRpcProxy(nodeUrl) {
  const sockets = new Set()
  const proxy = {
    nodeUrl,
    fault: undefined,
    /** Every HTTP request, with the time of its arrival and whether a fault answered it. */
    requests: [],
    socketsOpened: 0,
    /** Websockets that are open now stay open, and never say another word. */
    silenceSockets() {
      for (const socket of sockets) socket.upstream.removeAllListeners('message')
    },
    dropSockets() {
      for (const socket of sockets) socket.terminate()
    },
  }

  const forward = async (request) => {
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(request) }
    return (await fetch(proxy.nodeUrl, init)).json()
  }

  const server = createServer(async (incoming, response) => {
    try {
      const request = JSON.parse(await text(incoming))
      const seen = { ...request, at: performance.now(), faulted: false }
      proxy.requests.push(seen)
      const faulty = await proxy.fault?.(request, forward)
      seen.faulted = faulty !== undefined
      const answer = faulty ?? (await forward(request))
      if (answer === 'reset') response.destroy()
      else if (answer.http) response.writeHead(answer.http[0], answer.http[2]).end(answer.http[1])
      else if (answer !== 'hang') response.end(JSON.stringify({ jsonrpc: '2.0', id: request.id, ...answer }))
    } catch {
      response.destroy()
    }
  })

  new WebSocketServer({ server }).on('connection', (socket) => {
    const upstream = new WebSocket(proxy.nodeUrl.replace('http', 'ws'))
    const opened = new Promise((resolve) => upstream.on('open', resolve))
    sockets.add(Object.assign(socket, { upstream }))
    proxy.socketsOpened++
    for (const [one, other] of [
      [socket, upstream],
      [upstream, socket],
    ]) {
      one.on('message', (data) => opened.then(() => other.send(data.toString())))
      one.on('error', () => {}).on('close', () => other.terminate())
    }
    socket.on('close', () => sockets.delete(socket))
  })

  await once(server.listen(0, '127.0.0.1'), 'listening')
  const host = `127.0.0.1:${server.address().port}`
  return Object.assign(proxy, {
    url: `http://${host}`,
    wsUrl: `ws://${host}`,
    stop() {
      proxy.dropSockets()
      server.close().closeAllConnections()
    },
  })
}
