import type { Generated } from 'kysely'
import type { Address, Hex } from 'viem'

/** What the log alone says of a deal. Each part is `null` until its event. */
export type DealRow = {
  lobbyId: bigint
  number: number
  game: Address
  seedPosition: bigint
  seedHash: bigint
  binding: bigint
  entropyPosition: bigint | null
  entropy: bigint | null
  deckPosition: bigint | null
  deckStep: number | null
  link: bigint | null
  proof: Hex | null
  statement: Hex | null
}

/** What the check of its proof writes of a deal. The replay leaves these alone while `statement` stays the same. */
type Checked = {
  isValid: Generated<boolean | null>
  keyHash: Generated<Hex | null>
  triedAt: Generated<Date | null>
  problem: Generated<string | null>
}

export type RevealRow = {
  lobbyId: bigint
  deal: number
  index: number
  position: bigint
  card: number
  isValid: boolean
}

export type DeckKeyRow = { hash: Hex; words: Hex; isDevelopment: boolean }

export type DealTables = { deals: DealRow & Checked; reveals: RevealRow; deckKeys: DeckKeyRow }

/** The numbers in a column of joined 32-byte words. */
export const splitWords = (words: Hex): bigint[] =>
  (words.slice(2).match(/.{64}/g) ?? []).map((word) => BigInt(`0x${word}`))
