// The little of the Postgres protocol that the front reads and writes itself. A message is a type byte, a 32-bit
// length that counts itself, and a body. https://www.postgresql.org/docs/current/protocol-message-formats.html

const byte = (letter: string) => letter.charCodeAt(0)

export const FromClient = {
  Bind: byte('B'),
  Close: byte('C'),
  CopyData: byte('d'),
  CopyDone: byte('c'),
  CopyFail: byte('f'),
  Describe: byte('D'),
  Execute: byte('E'),
  Flush: byte('H'),
  FunctionCall: byte('F'),
  Parse: byte('P'),
  Password: byte('p'),
  Query: byte('Q'),
  Sync: byte('S'),
  Terminate: byte('X'),
} as const

export const FromServer = {
  Authentication: byte('R'),
  BackendKeyData: byte('K'),
  CommandComplete: byte('C'),
  CopyInResponse: byte('G'),
  DataRow: byte('D'),
  Error: byte('E'),
  NegotiateProtocolVersion: byte('v'),
  Notification: byte('A'),
  ParameterStatus: byte('S'),
  ReadyForQuery: byte('Z'),
} as const

export const HEADER_BYTES = 5
export const PROTOCOL_3_0 = 3 << 16

/** A number is written as 32 bits, and a string with a closing zero. */
export function encode(type: number, ...fields: (number | string | Buffer)[]): Buffer {
  const body = fields.map((field) => {
    if (typeof field === 'number') return int32(field)
    return typeof field === 'string' ? Buffer.from(`${field}\0`) : field
  })
  const length = body.reduce((sum, field) => sum + field.length, 4)
  return Buffer.concat([Buffer.of(type), int32(length), ...body])
}

function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4)
  bytes.writeInt32BE(value)
  return bytes
}

/** The zero-terminated string at `offset`. */
export function stringAt(message: Buffer, offset = HEADER_BYTES): string {
  const end = message.indexOf(0, offset)
  return message.toString('utf8', offset, end < 0 ? message.length : end)
}

/** Splits bytes that hold only whole messages, without copying. */
export function splitMessages(bytes: Buffer): Buffer[] {
  const messages: Buffer[] = []
  for (let start = 0; start < bytes.length; ) {
    const end = start + 1 + bytes.readUInt32BE(start + 1)
    messages.push(bytes.subarray(start, end))
    start = end
  }
  return messages
}

/** The error that precedes a disconnect. `code` is an SQLSTATE. */
export function fatalError(code: string, text: string): Buffer {
  return encode(FromServer.Error, 'SFATAL', 'VFATAL', `C${code}`, `M${text}`, '')
}

/** An error's severity (`V`) or text (`M`). */
export function errorField(error: Buffer, key: 'V' | 'M'): string | undefined {
  const fields = error.toString('utf8', HEADER_BYTES).split('\0')
  return fields.find((field) => field.startsWith(key))?.slice(1)
}

export const READY_AND_IDLE = encode(FromServer.ReadyForQuery, Buffer.from('I'))
