// SPDX-License-Identifier: GPL-3.0-only

/**
 * The sections of a file in iden3's binary format, such as a `zkey` or an `r1cs`, by their ids. It gives nothing if the
 * file is of another kind, or is cut short.
 */
export function readSections(file: Buffer, kind: string): Map<number, Buffer> | undefined {
  if (file.length < 12 || file.toString('latin1', 0, 4) !== kind) return undefined
  const sections = new Map<number, Buffer>()
  let offset = 12
  for (let left = file.readUInt32LE(8); left > 0; left--) {
    const start = offset + 12
    if (start > file.length) return undefined
    const end = start + Number(file.readBigUInt64LE(offset + 4))
    if (end > file.length) return undefined
    sections.set(file.readUInt32LE(offset), file.subarray(start, end))
    offset = end
  }
  return sections
}

/** The 32-byte little-endian number at `offset`. */
export function readNumber(section: Buffer, offset: number): bigint {
  let value = 0n
  for (let limb = 3; limb >= 0; limb--) value = (value << 64n) | section.readBigUInt64LE(offset + 8 * limb)
  return value
}
