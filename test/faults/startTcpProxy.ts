import { once } from 'node:events'
import { connect, createServer } from 'node:net'

/** Stands between a client and the server of a URL, so that a test can cut their connections. */
export async function startTcpProxy(serverUrl) {
  const url = new URL(serverUrl)
  const target = { host: url.hostname, port: Number(url.port) }
  const open = new Set()
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ ...target, noDelay: true })
    for (const [one, other] of [
      [client, upstream],
      [upstream, client],
    ]) {
      open.add(one)
      one.pipe(other)
      one
        .on('error', () => {})
        .on('close', () => {
          open.delete(one)
          other.destroy()
        })
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  url.port = server.address().port
  function dropAll() {
    for (const socket of open) socket.destroy()
  }
  return {
    url: url.href,
    dropAll,
    stop() {
      server.close()
      dropAll()
    },
  }
}
