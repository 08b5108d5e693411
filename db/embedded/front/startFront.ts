import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { type ClientRules, serveClient } from './serveClient.js'
import type { Session } from './shareSession.js'

/** Listens on loopback for Postgres clients, and returns the port. */
export async function startFront(session: Session, rules: ClientRules): Promise<number> {
  const server = createServer({ noDelay: true }, (socket) => {
    // 'close' follows, which ends the client's turn.
    socket.on('error', () => {})
    // A rejection means that the session has failed. It is left unhandled, which ends the process.
    void serveClient(socket, session, rules)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return (server.address() as AddressInfo).port
}
