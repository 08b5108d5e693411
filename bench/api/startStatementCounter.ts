import { once } from 'node:events'
import { type AddressInfo, connect, createServer, type Socket } from 'node:net'

export type StatementCounter = { databaseUrl: string; count(): number; stop(): void }

/** PostgreSQL ends each statement with one of these, however the statement was sent. */
const COMMAND_COMPLETE = 'C'.charCodeAt(0)

/** A proxy to a database that counts the statements that it completes, `begin` and `commit` among them. */
export async function startStatementCounter(databaseUrl: string): Promise<StatementCounter> {
  const url = new URL(databaseUrl)
  const target = { host: url.hostname, port: Number(url.port) }
  const sockets = new Set<Socket>()
  let count = 0
  const server = createServer({ noDelay: true }, (client) => {
    const database = connect({ ...target, noDelay: true })
    let unread = Buffer.alloc(0)
    // A message is a byte of type, and then a length that counts itself.
    database.on('data', (chunk: Buffer) => {
      unread = Buffer.concat([unread, chunk])
      while (unread.length >= 5 && unread.length > unread.readUInt32BE(1)) {
        if (unread[0] === COMMAND_COMPLETE) count++
        unread = unread.subarray(1 + unread.readUInt32BE(1))
      }
    })
    for (const socket of [client, database]) sockets.add(socket.on('error', () => socket.destroy()))
    client.pipe(database).pipe(client)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  url.port = String((server.address() as AddressInfo).port)
  return {
    databaseUrl: url.href,
    count: () => count,
    stop() {
      server.close()
      for (const socket of sockets) socket.destroy()
    },
  }
}
