import { type Address, encodeAbiParameters, type Hex, keccak256 } from 'viem'
import type { MatchResult, ProfileRecord } from '../tournamentEvents.js'

// The rules of docs/tournaments.md. They share nothing with the contract or the fold, or they could share a mistake.

export type Slot = Address | null
export type Pair = { first: Address; second: Address }
export type Decision = { isDecided: boolean; advancing: Slot }
export type Exit = { round: number; wasAbsent: boolean }

const MAX_LOBBIES = 3
const WHOLE_BPS = 10_000n

/** The players by seed, from the order in which they joined. */
export function drawSeeds(joined: readonly Address[], randomness: Hex): Address[] {
  const seeds: Address[] = []
  joined.forEach((player, i) => {
    const hash = keccak256(encodeAbiParameters([{ type: 'bytes32' }, { type: 'uint256' }], [randomness, BigInt(i)]))
    const j = Number(BigInt(hash) % BigInt(i + 1))
    seeds[i] = seeds[j] ?? player
    seeds[j] = player
  })
  return seeds
}

export function firstSlots(seeds: readonly Address[]): Slot[] {
  let length = 2
  while (length < seeds.length) length *= 2
  return Array.from({ length }, (_, seed) => seeds[seed] ?? null)
}

/** What a lobby's result does to its match. `lobbies` counts that one. */
export function decide(result: MatchResult, pair: Pair, lobbies: number, seeds: readonly Address[]): Decision {
  const { first, second } = pair
  if (result === 'FIRST_WON' || result === 'SECOND_ABSENT') return { isDecided: true, advancing: first }
  if (result === 'SECOND_WON' || result === 'FIRST_ABSENT') return { isDecided: true, advancing: second }
  if (result === 'BOTH_ABSENT') return { isDecided: true, advancing: null }
  if (result === 'PENDING' || lobbies < MAX_LOBBIES) return { isDecided: false, advancing: null }
  return { isDecided: true, advancing: seeds.indexOf(first) < seeds.indexOf(second) ? first : second }
}

/** The count that a result raises in one of its players' records, if any. */
export function countRaised(result: MatchResult, advances: boolean): keyof ProfileRecord | undefined {
  if (result === 'PENDING' || result === 'CANCELLED' || result === 'TIMED_OUT') return undefined
  if (result === 'DRAWN') return 'draws'
  return advances ? 'wins' : 'losses'
}

/** The players by place. */
export function rankPlayers(seeds: readonly Address[], exits: ReadonlyMap<Address, Exit>): Address[] {
  const neverOut: Exit = { round: Number.MAX_SAFE_INTEGER, wasAbsent: false }
  // The sort is stable, which leaves ties in the order of seeds.
  return seeds.toSorted((one, other) => {
    const [a, b] = [exits.get(one) ?? neverOut, exits.get(other) ?? neverOut]
    return b.round - a.round || Number(a.wasAbsent) - Number(b.wasAbsent)
  })
}

/** Prizes round down, and the first has the dust. */
export function splitPool(pool: bigint, prizeBps: readonly number[]): bigint[] {
  const others = prizeBps.slice(1).map((bps) => (pool * BigInt(bps)) / WHOLE_BPS)
  return [others.reduce((left, prize) => left - prize, pool), ...others]
}
