import type { PairingFragment } from '../generated/operations.js'

/** A player's address, null for an empty slot, and undefined while the match before it is undecided. */
export type Slot = string | null | undefined

/** `pairing` is undefined in a round that has not been paired yet. */
export type BracketMatch = { index: number; slots: [Slot, Slot]; pairing: PairingFragment | undefined }

type Rounds = readonly { matches: readonly PairingFragment[] }[]

/** From the top, so that the two matches that feed one are neighbours: with `n` of them, `i` meets `n - 1 - i`. */
function indexesOf(count: number): number[] {
  return count <= 1 ? [0] : indexesOf(count / 2).flatMap((index) => [index, count - 1 - index])
}

/** Every round to the final, with those who have already advanced in their places. */
export function layOutBracket(rounds: Rounds, roundCount: number): BracketMatch[][] {
  return Array.from({ length: roundCount }, (_, round) => {
    const count = 2 ** (roundCount - 1 - round)
    function advancingFrom(index: number): Slot {
      const feeder = rounds[round - 1]?.matches[index]
      return feeder?.isDecided ? (feeder.advancing?.address ?? null) : undefined
    }
    return indexesOf(count).map((index): BracketMatch => {
      const pairing = rounds[round]?.matches[index]
      if (!pairing) return { index, pairing, slots: [advancingFrom(index), advancingFrom(2 * count - 1 - index)] }
      return { index, pairing, slots: [pairing.first?.address ?? null, pairing.second?.address ?? null] }
    })
  })
}

export const nameOfRound = (round: number, roundCount: number | null): string =>
  (roundCount !== null && ['Final', 'Semi-finals', 'Quarter-finals'][roundCount - round]) || `Round ${round}`
