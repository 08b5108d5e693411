import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { type WebSocket, WebSocketServer } from 'ws'
import { createNode, type Request } from './createNode.js'
import { readRecording } from './loadRecording.js'
import type { Order, Report, ServerOptions } from './startServer.js'

// The benchmark's RPC server, in a process of its own so that its work is nobody's but the machine's.

const { recordingPath, shape, delayMs }: ServerOptions = JSON.parse(process.argv[2] ?? '')
const node = createNode(readRecording(recordingPath), shape)
const subscribers = new Set<WebSocket>()
let calls: Record<string, number> = {}

/** As from a real node, a notification has no transactions. */
function announce(socket: WebSocket): void {
  const params = { subscription: '0x1', result: { ...node.header(node.head), transactions: undefined } }
  socket.send(JSON.stringify({ jsonrpc: '2.0', method: 'eth_subscription', params }))
}

/** Each call of a batch counts, as providers bill it. */
async function respond(body: string, socket?: WebSocket): Promise<Buffer> {
  const parsed: Request | Request[] = JSON.parse(body)
  const answers = [parsed].flat().map((request) => {
    calls[request.method] = (calls[request.method] ?? 0) + 1
    if (!socket || request.method !== 'eth_subscribe') return node.answer(request)
    subscribers.add(socket)
    // Ponder reads the newest blocks only once it hears of a head, and this chain stands still until it has.
    setTimeout(() => announce(socket), 100)
    return [JSON.stringify({ jsonrpc: '2.0', id: request.id, result: '0x1' })]
  })
  const pieces = Array.isArray(parsed)
    ? ['[', ...answers.flatMap((answer, index) => [index ? ',' : '', ...answer]), ']']
    : answers.flat()
  const response = Buffer.allocUnsafe(pieces.reduce((size, piece) => size + piece.length, 0))
  let at = 0
  for (const piece of pieces)
    at += typeof piece === 'string' ? response.write(piece, at, 'latin1') : piece.copy(response, at)
  if (delayMs > 0) await sleep(delayMs)
  return response
}

const server = createServer((request, response) => {
  text(request)
    .then(respond)
    .then((body) =>
      response.writeHead(200, { 'content-type': 'application/json', 'content-length': body.length }).end(body),
    )
    .catch(() => response.destroy())
})
new WebSocketServer({ server }).on('connection', (socket) => {
  socket.on('error', () => {}).on('close', () => subscribers.delete(socket))
  socket.on('message', async (data) => socket.send(await respond(data.toString(), socket), { binary: false }))
})

function report(): void {
  const { tail, step } = node.at(node.head)
  const { port } = server.address() as AddressInfo
  process.send?.({ port, block: node.head, position: Number(tail.count), step, calls } satisfies Report)
}

process.on('message', (order: Order) => {
  if (order === 'reset') {
    calls = {}
    node.head = shape.blocks
  } else if (order === 'mine') {
    node.head++
    for (const socket of subscribers) announce(socket)
  }
  report()
})
process.on('disconnect', () => process.exit())
server.keepAliveTimeout = 600_000
server.listen(0, '127.0.0.1', report)
