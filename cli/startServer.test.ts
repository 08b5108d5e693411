import { once } from 'node:events'
import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { pino } from 'pino'
import { expect, it, onTestFinished } from 'vitest'
import { startServer } from './startServer.js'

it.each([
  ['websocket', '/graphql?a', 418, ''],
  ['WebSocket', '/graphql', 418, ''],
  ['h2c', '/graphql', 200, 'body'],
  ['websocket', '/other', 200, 'body'],
])('answers an offer of %s at %s with %i', async (upgrade, path, status, body) => {
  const defer = (close) => onTestFinished(() => void close())
  const server = await startServer({ settings: { HOST: '127.0.0.1', PORT: 0 }, log: pino({ level: 'silent' }), defer })
  const echo = (request, response) => request.pipe(response)
  server.mount({ '/graphql': echo, '/other': echo })
  server.onUpgrade('/graphql', (_, socket) => socket.end('HTTP/1.1 418 Taken\r\ncontent-length: 0\r\n\r\n'))
  const client = request(server.url + path, {
    method: 'POST',
    headers: { connection: 'upgrade', upgrade },
    agent: false,
  })
  const [response] = await once(client.end('body'), 'response')
  expect([response.statusCode, await text(response)]).toEqual([status, body])
})
