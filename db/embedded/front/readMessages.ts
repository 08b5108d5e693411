import type { Socket } from 'node:net'
import { HEADER_BYTES } from './wire.js'

/** A reason to disconnect a client, which is told it. `code` is an SQLSTATE. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message)
  }
}

export type MessageReader = {
  /** The next whole message, or `undefined` once the client has gone. */
  message(maxBytes: number): Promise<Buffer | undefined>
  /** The same for the packets that open a connection, which have no type byte. */
  packet(maxBytes: number): Promise<Buffer | undefined>
}

/** Reads only as far as it is asked to, so TCP holds back a client that sends faster than it is served. */
export function readMessages(socket: Socket): MessageReader {
  let wake = () => {}
  for (const event of ['readable', 'end', 'close']) socket.on(event, () => wake())
  let unread: Buffer = Buffer.alloc(0)

  async function fill(length: number): Promise<boolean> {
    const chunks = unread.length > 0 ? [unread] : []
    for (let held = unread.length; held < length; ) {
      const chunk: Buffer | null = socket.read()
      if (chunk) {
        chunks.push(chunk)
        held += chunk.length
      } else if (socket.readable) {
        await new Promise<void>((resolve) => {
          wake = resolve
        })
      } else return false
    }
    unread = chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)
    return true
  }

  async function read(headerBytes: number, maxBytes: number): Promise<Buffer | undefined> {
    if (!(await fill(headerBytes))) return undefined
    const length = headerBytes - 4 + unread.readUInt32BE(headerBytes - 4)
    if (length < headerBytes) throw new Refusal('08P01', 'invalid message length')
    if (length > maxBytes) {
      throw new Refusal('54000', `a message of ${length} bytes is over the embedded database's limit of ${maxBytes}`)
    }
    if (!(await fill(length))) return undefined
    const message = unread.subarray(0, length)
    // An empty view would keep a large message in memory for as long as the client stays quiet.
    unread = length === unread.length ? Buffer.alloc(0) : unread.subarray(length)
    return message
  }

  return { message: (maxBytes) => read(HEADER_BYTES, maxBytes), packet: (maxBytes) => read(4, maxBytes) }
}
