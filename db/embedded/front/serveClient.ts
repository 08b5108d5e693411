import type { Socket } from 'node:net'
import { logIn } from './logIn.js'
import { type MessageReader, Refusal, readMessages } from './readMessages.js'
import type { Client, Session } from './shareSession.js'
import { FromClient, fatalError } from './wire.js'

const MIB = 1024 * 1024
const MAX_MESSAGE_BYTES = 128 * MIB
/** The session never waits for a client to read, so what it has not read is held in memory. */
const MAX_UNREAD_BYTES = 256 * MIB
const LOGIN_TIMEOUT_MS = 60_000
const LINGER_MS = 5_000
const KNOWN_TYPES = new Set<number | undefined>(
  Object.values(FromClient).filter((type) => type !== FromClient.Password),
)

export type ClientRules = { password: string; idleInTransactionMs: number }

/** Serves one connection until it ends. It rejects only if the session itself has failed. */
export async function serveClient(socket: Socket, session: Session, rules: ClientRules): Promise<void> {
  const reader = readMessages(socket)
  const client: Client = { channels: new Set(), send: (messages) => send(socket, messages) }
  try {
    const late = () => new Refusal('57014', 'canceling authentication due to timeout')
    if (!(await within(LOGIN_TIMEOUT_MS, logIn(socket, reader, rules.password), late))) return
    client.send(session.greeting)
    session.clients.add(client)
    await takeTurns(reader, client, session, rules)
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    client.send([fatalError(error.code, error.message)])
  } finally {
    session.clients.delete(client)
    hangUp(socket)
  }
}

async function takeTurns(reader: MessageReader, client: Client, session: Session, rules: ClientRules): Promise<void> {
  const idleTooLong = () => new Refusal('25P03', 'terminating connection due to idle-in-transaction timeout')
  for (;;) {
    let message = await nextRequest(reader)
    if (!message) return
    // With nothing to flush, no answer would come to end the turn.
    if (message[0] === FromClient.Flush) continue
    const turn = await session.takeTurn(client)
    try {
      while (!turn.run(message)) {
        message = await within(rules.idleInTransactionMs, nextRequest(reader), idleTooLong)
        if (!message) return
      }
    } finally {
      turn.end()
    }
  }
}

async function nextRequest(reader: MessageReader): Promise<Buffer | undefined> {
  for (;;) {
    const message = await reader.message(MAX_MESSAGE_BYTES)
    const type = message?.[0]
    if (!message || type === FromClient.Terminate) return undefined
    // Postgres would answer an unknown type by ending the session, which is everybody's.
    if (!KNOWN_TYPES.has(type)) throw new Refusal('08P01', `invalid frontend message type ${type}`)
    // The rest of a refused COPY gets no answer, so it must not begin a turn.
    if (type !== FromClient.CopyData && type !== FromClient.CopyDone && type !== FromClient.CopyFail) return message
  }
}

function within<T>(ms: number, work: Promise<T>, refusal: () => Refusal): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(refusal()), ms)
    work.finally(() => clearTimeout(timer)).then(resolve, reject)
  })
}

function send(socket: Socket, messages: Buffer[]): void {
  if (socket.writableLength > MAX_UNREAD_BYTES) socket.destroy()
  if (messages.length === 0 || !socket.writable) return
  // The answers to one batch leave in one packet.
  socket.cork()
  socket.write(Buffer.concat(messages))
  process.nextTick(() => socket.uncork())
}

/** Closing with input unread would reset the connection, and the client could lose the reason. */
function hangUp(socket: Socket): void {
  if (socket.destroyed) return
  const timer = setTimeout(() => socket.destroy(), LINGER_MS)
  socket.once('close', () => clearTimeout(timer))
  socket.removeAllListeners('readable').end().resume()
}
