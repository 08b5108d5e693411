// SPDX-License-Identifier: GPL-3.0-only
import { readFileSync } from 'node:fs'
import { readNumber, readSections } from '../../circuits/readSections.js'

export type Term = { wire: number; factor: bigint }

/** Three sums of terms, of which the first times the second must be the third. Wire 0 is always 1. */
export type Constraint = [Term[], Term[], Term[]]

export type ConstraintSystem = { wires: number; publicSignals: number; constraints: Constraint[] }

/** Reads an `r1cs` file. snarkjs's reader takes several times as long, and starts threads. */
export function readConstraints(path: string): ConstraintSystem {
  const sections = readSections(readFileSync(path), 'r1cs')
  const [header, body] = [sections?.get(1), sections?.get(2)]
  if (!header || !body) throw new Error(`${path} is not an r1cs file.`)
  let offset = 0
  const readSum = (): Term[] => {
    const [length, start] = [body.readUInt32LE(offset), offset + 4]
    offset = start + 36 * length
    return Array.from({ length }, (_, term) => ({
      wire: body.readUInt32LE(start + 36 * term),
      factor: readNumber(body, start + 36 * term + 4),
    }))
  }
  return {
    wires: header.readUInt32LE(36),
    publicSignals: header.readUInt32LE(40) + header.readUInt32LE(44),
    constraints: Array.from({ length: header.readUInt32LE(60) }, () => [readSum(), readSum(), readSum()]),
  }
}
