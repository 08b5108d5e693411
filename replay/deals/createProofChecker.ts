import type { Hex } from 'viem'
import type { createVerifier } from '../../circuits/createVerifier.js'
import { type DealRow, type DeckKeyRow, splitWords } from '../../db/dealTables.js'
import { type Difference, difference } from '../../engine/replay/difference.js'

/** A deal whose deck is committed. */
export type ProvedDeal = { [Key in keyof DealRow]: NonNullable<DealRow[Key]> }

export type ProofChecker = {
  /** Whether the proof holds. It throws if that could not be found out. */
  check(deal: ProvedDeal, key: DeckKeyRow): Promise<boolean>
  close(): Promise<void>
}

export const isProved = <Deal extends DealRow>(deal: Deal): deal is Deal & ProvedDeal => deal.proof !== null

/** snarkjs is loaded for the first proof, so a hub with none never pays for it. */
export function createProofChecker(): ProofChecker {
  let verifier: ReturnType<typeof createVerifier> | undefined
  return {
    async check({ proof, link, seedHash, entropy, binding }, { words }) {
      verifier ??= (await import('../../circuits/createVerifier.js')).createVerifier()
      return verifier.verify({ words: splitWords(words), proof: splitWords(proof), link, seedHash, entropy, binding })
    },
    close: async () => verifier?.close(),
  }
}

/** Both sides hold all that the proof was checked against, so that anyone can check it again. */
export function proofDifference({ number, link, seedHash, entropy, binding }: ProvedDeal, keyHash: Hex): Difference {
  const checked = { deal: number, link, seedHash, entropy, binding, keyHash }
  return difference('PROOF', { ...checked, proofHolds: false }, { ...checked, proofHolds: true })
}
