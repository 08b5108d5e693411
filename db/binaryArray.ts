/** The kinds of element that can be sent in binary. `ascii` is text that we made ourselves, such as hex. */
export const elementTypes = {
  bool: { name: 'bool', oid: 16 },
  bytea: { name: 'bytea', oid: 17 },
  int8: { name: 'int8', oid: 20 },
  int4: { name: 'int4', oid: 23 },
  text: { name: 'text', oid: 25 },
  ascii: { name: 'text', oid: 25 },
} as const
export type ElementType = keyof typeof elementTypes

const HEADER_BYTES = 20

function sizeOf(type: ElementType, value: unknown): number {
  switch (type) {
    case 'bool':
      return 1
    case 'int4':
      return 4
    case 'int8':
      return 8
    case 'bytea':
      return (value as Uint8Array).length
    case 'ascii':
      return (value as string).length
    case 'text':
      return Buffer.byteLength(value as string)
  }
}

/** A one-dimensional array in PostgreSQL's binary format, which `pg` sends as it is. Neither side quotes or parses. */
export function binaryArray(type: ElementType, values: readonly unknown[]): Buffer {
  let size = HEADER_BYTES + values.length * 4
  for (const value of values) if (value !== null) size += sizeOf(type, value)
  const buffer = Buffer.allocUnsafe(size)
  const view = new DataView(buffer.buffer, buffer.byteOffset, size)

  // Dimensions, has nulls, element type, length and lower bound.
  let at = 0
  for (const field of [1, values.includes(null) ? 1 : 0, elementTypes[type].oid, values.length, 1]) {
    at = buffer.writeInt32BE(field, at)
  }
  let previous: unknown
  for (const value of values) {
    const length = value === null ? -1 : sizeOf(type, value)
    view.setInt32(at, length)
    at += 4
    const isRepeat = typeof value === 'string' && value === previous
    previous = value
    if (value === null) continue
    if (type === 'int8') view.setBigInt64(at, value as bigint)
    else if (type === 'int4') view.setInt32(at, value as number)
    else if (type === 'bool') view.setUint8(at, value ? 1 : 0)
    else if (type === 'bytea') buffer.set(value as Uint8Array, at)
    // Neighbours are often equal, and copying is quicker than encoding.
    else if (isRepeat) buffer.copyWithin(at, at - 4 - length, at - 4)
    else buffer.write(value as string, at, length, type === 'ascii' ? 'latin1' : 'utf8')
    at += length
  }
  return buffer
}
