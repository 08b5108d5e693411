// SPDX-License-Identifier: GPL-3.0-only
import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs'
import { baseModulus } from '../../circuits/fields.js'
import { readNumber } from '../../circuits/readSections.js'
import { SetupError } from '../../engine/setupError.js'

const [HEADER, CONTRIBUTIONS] = [1, 7]
const PREPARED = [12, 13, 14, 15]

/** The first 40 bytes of each section. A public file can be gigabytes long, so the rest stays unread. */
function readOpenings(path: string): Map<number, Buffer> {
  const file = openSync(path, 'r')
  const read = (offset: number, length: number): Buffer => {
    const bytes = Buffer.alloc(length)
    readSync(file, bytes, 0, length, offset)
    return bytes
  }
  try {
    if (read(0, 4).toString() !== 'ptau') throw new SetupError(`${path} is not a powers-of-tau file.`)
    const openings = new Map<number, Buffer>()
    let offset = 12
    for (let left = read(8, 4).readUInt32LE(); left > 0; left--) {
      openings.set(read(offset, 4).readUInt32LE(), read(offset + 12, 40))
      offset += 12 + Number(read(offset + 4, 8).readBigUInt64LE())
      if (offset > fstatSync(file).size) throw new SetupError(`${path} is cut short. Download it again.`)
    }
    return openings
  } finally {
    closeSync(file)
  }
}

/** Refuses a file that cannot give safe keys. It reads what the file says of itself, and checks none of its points. */
export function checkPowersOfTau(path: string, leastPower: number): { power: number; contributions: number } {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new SetupError(`There is no file at ${path}.`)
  const openings = readOpenings(path)
  const header = openings.get(HEADER)
  if (header?.readUInt32LE(0) !== 32 || readNumber(header, 4) !== baseModulus) {
    throw new SetupError(`${path} is not for BN254, which snarkjs calls bn128.`)
  }
  const power = header.readUInt32LE(36)
  if (power < leastPower)
    throw new SetupError(`${path} has power ${power}, and the circuit needs ${leastPower} or more.`)
  const contributions = openings.get(CONTRIBUTIONS)?.readUInt32LE(0) ?? 0
  if (contributions === 0) {
    throw new SetupError(`${path} has no contributions, so anyone could forge proofs. Use a public ceremony's file.`)
  }
  if (!PREPARED.every((id) => openings.has(id))) {
    throw new SetupError(`${path} is not prepared. Run \`npx snarkjs powersoftau prepare phase2\` on it.`)
  }
  return { power, contributions }
}
