// SPDX-License-Identifier: GPL-3.0-only
import { join } from 'node:path'
import { circuitFile } from './circuitFile.js'
import { createSnarkProcess, type SnarkOptions } from './createSnarkProcess.js'
import type { DeckKeys } from './deckKeys.js'
import { drawCards, type ShuffleInput } from './shuffle.js'

/** `proof` is `a`, `b` and `c`, in eight words, as the verifier takes them. */
export type DeckProof = { link: bigint; proof: bigint[] }

export type Prover = {
  /** Proofs are made one at a time, and each is verified before it is returned. No error holds a secret. */
  prove(input: ShuffleInput, signal?: AbortSignal): Promise<DeckProof>
  close(): Promise<void>
}

/**
 * Proves shuffles in a process of its own, which lives only while there is work.
 *
 * @example
 * const prover = createProver(loadDeckKeys())
 * const { link, proof } = await prover.prove({ seed, entropy, binding })
 */
export function createProver({ folder, words }: DeckKeys, options?: SnarkOptions): Prover {
  const snark = createSnarkProcess(`prover of ${folder}`, options)
  const [wasm, zkey] = [circuitFile('generated/deck.wasm'), join(folder, 'deck.zkey')]
  return {
    async prove({ seed, entropy, binding }, signal) {
      const { quotients, ranks, cards } = drawCards({ seed, entropy, binding })
      const inputs = { seed, entropy, binding, quotients, ranks, cards }
      const proved = await snark.run<DeckProof | undefined>({ kind: 'prove', inputs, wasm, zkey, words }, signal)
      if (proved) return proved
      throw new Error(`A proof by ${zkey} does not verify. The key is damaged, or was made for another circuit.`)
    },
    close: snark.close,
  }
}
