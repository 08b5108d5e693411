// SPDX-License-Identifier: GPL-3.0-only
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createProver } from '../../circuits/createProver.js'
import { loadDeckKeys } from '../../circuits/deckKeys.js'
import { scalarModulus } from '../../circuits/fields.js'
import { readNumber, readSections } from '../../circuits/readSections.js'
import { shuffleDeck } from '../../circuits/shuffle.js'
import type { Compiled } from './compileCircuit.js'
import { exportKeys } from './exportKeys.js'
import { type ConstraintSystem, readConstraints } from './readConstraints.js'

/** `folder` holds the keys and `deck.wasm`, and `contract` is the verifier's copy. */
export type Committed = { folder: string; contract: string }

/** A zkey lists the terms of both factors of every constraint, and then one for wire 0 and each public signal. */
function hasTermsOf({ wires, publicSignals, constraints }: ConstraintSystem, zkey: Buffer): boolean {
  const sections = readSections(zkey, 'zkey')
  const [header, stored] = [sections?.get(2), sections?.get(4)]
  if (header?.readUInt32LE(72) !== wires || header.readUInt32LE(76) !== publicSignals) return false
  const rows = [
    ...constraints.map(([left, right]) => [left, right]),
    ...Array.from({ length: publicSignals + 1 }, (_, wire) => [[{ wire, factor: 1n }]]),
  ]
  const terms = rows.flatMap((sums, row) => sums.flatMap((sum, side) => sum.map((term) => ({ side, row, term }))))
  if (stored?.length !== 4 + 44 * terms.length) return false
  return terms.every(({ side, row, term }, index) => {
    const at = 4 + 44 * index
    return (
      [side, row, term.wire].every((value, place) => stored.readUInt32LE(at + 4 * place) === value) &&
      // It is in Montgomery form twice over.
      readNumber(stored, at + 12) === (term.factor << 512n) % scalarModulus
    )
  })
}

async function findProofFault(folder: string): Promise<string[]> {
  const input = { seed: 1n, entropy: 2n, binding: 3n }
  const prover = createProver(loadDeckKeys(folder))
  try {
    // The prover verifies what it returns.
    const { link } = await prover.prove(input)
    return link === shuffleDeck(input).links[0] ? [] : ["The proof's link is not that of circuits/shuffle.ts."]
  } catch (error) {
    return [(error as Error).message]
  } finally {
    await prover.close()
  }
}

/** A line for each committed file that does not belong to the compiled circuit. */
export async function findStrayFiles(compiled: Compiled, { folder, contract }: Committed): Promise<string[]> {
  const [wasm, zkey] = [join(folder, 'deck.wasm'), join(folder, 'deck.zkey')]
  const faults: string[] = []
  if (!readFileSync(wasm).equals(readFileSync(compiled.wasm)))
    faults.push(`${wasm} is not what the source compiles to.`)
  if (!hasTermsOf(readConstraints(compiled.r1cs), readFileSync(zkey))) {
    return [...faults, `${zkey} is not for the source's constraints.`]
  }
  const exported = await exportKeys(zkey)
  const copies = Object.entries(exported).map(([name, text]) => ({ path: join(folder, name), text }))
  for (const { path, text } of [...copies, { path: contract, text: exported['DeckVerifier.sol'] }]) {
    if (readFileSync(path, 'utf8') !== text) faults.push(`${path} is not what deck.zkey exports.`)
  }
  return faults.length > 0 ? faults : findProofFault(folder)
}
