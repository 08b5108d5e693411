/** The element types that can be sent in binary, with their PostgreSQL ids. */
const oids = { bool: 16, bytea: 17, int8: 20, int4: 23, text: 25 } as const
export type ElementType = keyof typeof oids

const fixedSizes: Partial<Record<ElementType, number>> = { bool: 1, int4: 4, int8: 8 }
const HEADER_BYTES = 20

function upperBound(type: ElementType, values: readonly unknown[]): number {
  const fixed = fixedSizes[type]
  if (fixed) return values.length * fixed
  let size = 0
  for (const value of values) {
    if (value !== null) size += type === 'bytea' ? (value as string).length >> 1 : Buffer.byteLength(value as string)
  }
  return size
}

/** Returns how many bytes it wrote. */
function writeElement(buffer: Buffer, at: number, type: ElementType, value: unknown): number {
  switch (type) {
    case 'bool':
      return buffer.writeUInt8(value ? 1 : 0, at) - at
    case 'int4':
      return buffer.writeInt32BE(value as number, at) - at
    case 'int8':
      return buffer.writeBigInt64BE(value as bigint, at) - at
    case 'bytea':
      return buffer.write((value as string).slice(2), at, 'hex')
    case 'text':
      return buffer.write(value as string, at)
  }
}

/**
 * A one-dimensional array in PostgreSQL's binary format, which `pg` sends as it is. Neither side has to quote or
 * parse it. `bytea` values are `0x…` hex.
 */
export function binaryArray(type: ElementType, values: readonly unknown[]): Buffer {
  const buffer = Buffer.allocUnsafe(HEADER_BYTES + values.length * 4 + upperBound(type, values))
  // Dimensions, has nulls, element type, length and lower bound.
  let at = 0
  for (const field of [1, values.includes(null) ? 1 : 0, oids[type], values.length, 1]) {
    at = buffer.writeInt32BE(field, at)
  }
  for (const value of values) {
    const size = value === null ? -1 : writeElement(buffer, at + 4, type, value)
    at = buffer.writeInt32BE(size, at) + Math.max(size, 0)
  }
  return buffer.subarray(0, at)
}
