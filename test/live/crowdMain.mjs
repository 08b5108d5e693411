// A crowd of clients, in a process of its own so that their memory is not the server's. It reports each pot once all
// have seen it, and then how many messages they have had.
import { get } from 'node:http'
import { WebSocket } from 'ws'

const [url, query, size] = process.argv.slice(2)
const counts = new Map()
let messages = 0

function hear(result) {
  const { pot } = result.data.lobby.lobby
  messages++
  counts.set(pot, (counts.get(pot) ?? 0) + 1)
  if (counts.get(pot) === Number(size)) process.send({ pot, messages })
}

const overSse = (connected) =>
  get(`${url}?${new URLSearchParams({ query })}`, { headers: { accept: 'text/event-stream' } }, (response) => {
    let rest = ''
    response.setEncoding('utf8').on('data', (text) => {
      const events = (rest + text).split('\n\n')
      rest = events.pop()
      for (const event of events) if (event.includes('data: ')) hear(JSON.parse(event.split('data: ')[1]))
    })
    connected()
  })

function overWs(connected) {
  const socket = new WebSocket(url.replace('http', 'ws'), 'graphql-transport-ws')
  socket.on('open', () => socket.send('{"type":"connection_init"}'))
  socket.on('message', (data) => {
    const { type, payload } = JSON.parse(data)
    if (type === 'next') return hear(payload)
    socket.send(JSON.stringify({ id: '1', type: 'subscribe', payload: { query } }))
    connected()
  })
}

process.on('disconnect', () => process.exit())
for (let joined = 0; joined < Number(size); joined += 250) {
  await Promise.all(Array.from({ length: 250 }, (_, index) => new Promise(index % 2 ? overSse : overWs)))
}
