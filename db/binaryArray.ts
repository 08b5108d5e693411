/** How one kind of element is sent: its PostgreSQL type and id, the most room it can take, and its bytes. */
type Encoding<Value> = {
  type: string
  oid: number
  room(value: Value): number
  /** Returns how many bytes it wrote. */
  write(buffer: Buffer, view: DataView, at: number, value: Value): number
}

const fixed = <Value>(
  type: string,
  oid: number,
  size: number,
  set: (view: DataView, at: number, value: Value) => void,
): Encoding<Value> => ({
  type,
  oid,
  room: () => size,
  write(_, view, at, value) {
    set(view, at, value)
    return size
  },
})

export const encodings = {
  bool: fixed<boolean>('bool', 16, 1, (view, at, value) => view.setUint8(at, value ? 1 : 0)),
  int4: fixed<number>('int4', 23, 4, (view, at, value) => view.setInt32(at, value)),
  int8: fixed<bigint>('int8', 20, 8, (view, at, value) => view.setBigInt64(at, value)),
  bytea: {
    type: 'bytea',
    oid: 17,
    room: (value) => value.length,
    write(buffer, _, at, value) {
      buffer.set(value, at)
      return value.length
    },
  } satisfies Encoding<Uint8Array>,
  text: {
    type: 'text',
    oid: 25,
    room: (value) => Buffer.byteLength(value),
    write: (buffer, _, at, value) => buffer.write(value, at),
  } satisfies Encoding<string>,
  /** Text that we made ourselves, such as hex or a phase's name. It needs no measuring, and is copied as it is. */
  ascii: {
    type: 'text',
    oid: 25,
    room: (value) => value.length,
    write: (buffer, _, at, value) => buffer.write(value, at, value.length, 'latin1'),
  } satisfies Encoding<string>,
}

export type ElementType = keyof typeof encodings

const HEADER_BYTES = 20

/** A one-dimensional array in PostgreSQL's binary format, which `pg` sends as it is. Neither side quotes or parses. */
export function binaryArray(type: ElementType, values: readonly unknown[]): Buffer {
  const { oid, room, write } = encodings[type] as Encoding<unknown>
  let size = HEADER_BYTES + values.length * 4
  for (const value of values) if (value !== null) size += room(value)
  const buffer = Buffer.allocUnsafe(size)
  const view = new DataView(buffer.buffer, buffer.byteOffset, size)

  // Dimensions, has nulls, element type, length and lower bound.
  let at = 0
  for (const field of [1, values.includes(null) ? 1 : 0, oid, values.length, 1]) at = buffer.writeInt32BE(field, at)
  for (const value of values) {
    const length = value === null ? -1 : write(buffer, view, at + 4, value)
    view.setInt32(at, length)
    at += 4 + Math.max(length, 0)
  }
  return buffer
}
