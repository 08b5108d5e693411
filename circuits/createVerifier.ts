// SPDX-License-Identifier: GPL-3.0-only
import { createSnarkProcess, type SnarkOptions } from './createSnarkProcess.js'
import { baseModulus, isBelow, scalarModulus } from './fields.js'

export type DeckClaim = {
  /** The 24 words of the game's `verificationKey()`. */
  words: readonly bigint[]
  proof: readonly bigint[]
  link: bigint
  seedHash: bigint
  entropy: bigint
  binding: bigint
}

export type Verifier = {
  /** False for anything malformed. It rejects only when it could not find out, which says nothing of the proof. */
  verify(claim: DeckClaim): Promise<boolean>
  close(): Promise<void>
}

const areBelow = (modulus: bigint, values: unknown, count: number): boolean =>
  Array.isArray(values) && values.length === count && [...values].every((value) => isBelow(modulus, value))

/**
 * The contract negates `a` with a subtraction that wraps, so it takes some values of `a.y` from beyond the field. A
 * dealer could otherwise send a proof that the chain accepts and we do not.
 */
const asContractReads = (y: bigint): bigint =>
  (baseModulus - (BigInt.asUintN(256, baseModulus - y) % baseModulus)) % baseModulus

/**
 * Verifies proofs with snarkjs, in a process of its own, which lives only while there is work.
 *
 * @example
 * await createVerifier().verify({ words, proof, link, seedHash, entropy, binding })
 */
export function createVerifier(options?: SnarkOptions): Verifier {
  const snark = createSnarkProcess('verifier', options)
  return {
    async verify({ words, proof: sent, link, seedHash, entropy, binding }) {
      const signals = [link, seedHash, entropy, binding]
      if (!areBelow(baseModulus, words, 24) || !areBelow(scalarModulus, signals, 4)) return false
      if (!areBelow(2n ** 256n, sent, 8)) return false
      const proof = sent.map((word, index) => (index === 1 ? asContractReads(word) : word))
      return areBelow(baseModulus, proof, 8) && snark.run<boolean>({ kind: 'verify', words, proof, signals })
    },
    close: snark.close,
  }
}
