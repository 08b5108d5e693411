import { createHash, timingSafeEqual } from 'node:crypto'
import type { Socket } from 'node:net'
import { type MessageReader, Refusal } from './readMessages.js'
import { encode, FromClient, FromServer, PROTOCOL_3_0, stringAt } from './wire.js'

const CANCEL_REQUEST = 80877102
const ENCRYPTION_REQUESTS = [80877103, 80877104]
const ASK_FOR_PASSWORD = encode(FromServer.Authentication, 3)
const PASSWORD_ACCEPTED = encode(FromServer.Authentication, 0)
const MAX_BYTES = 10_000

/**
 * Takes a new connection as far as an accepted password. `false` if it ended without asking for a session.
 *
 * The user, the database and the settings that a client names are ignored: they would apply to every client.
 */
export async function logIn(socket: Socket, reader: MessageReader, password: string): Promise<boolean> {
  const startup = await readStartup(socket, reader)
  if (!startup) return false

  const version = startup.readUInt32BE(4)
  if (version >>> 16 !== 3) throw new Refusal('0A000', 'unsupported frontend protocol: the server supports 3.0')
  const parameters = startup.toString('utf8', 8).split('\0')
  const extensions = parameters.filter((text, index) => index % 2 === 0 && text.startsWith('_pq_.'))
  if (version !== PROTOCOL_3_0 || extensions.length > 0) {
    socket.write(encode(FromServer.NegotiateProtocolVersion, PROTOCOL_3_0, extensions.length, ...extensions))
  }

  socket.write(ASK_FOR_PASSWORD)
  const answer = await reader.message(MAX_BYTES)
  if (!answer) return false
  if (answer[0] !== FromClient.Password || !timingSafeEqual(digest(stringAt(answer)), digest(password))) {
    throw new Refusal('28P01', 'password authentication failed')
  }
  socket.write(PASSWORD_ACCEPTED)
  return true
}

async function readStartup(socket: Socket, reader: MessageReader): Promise<Buffer | undefined> {
  // A client may ask for each kind of encryption before it settles for none.
  for (let asked = 0; asked <= ENCRYPTION_REQUESTS.length; asked++) {
    const packet = await reader.packet(MAX_BYTES)
    if (!packet) return undefined
    if (packet.length < 8) break
    const code = packet.readUInt32BE(4)
    // Postgres runs on this thread, so a request to cancel is only ever read between statements.
    if (code === CANCEL_REQUEST) return undefined
    if (!ENCRYPTION_REQUESTS.includes(code)) return packet
    socket.write('N')
  }
  throw new Refusal('08P01', 'invalid startup packet')
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest()
}
