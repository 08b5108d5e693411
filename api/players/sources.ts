import type { Address, Hex } from 'viem'
import type { Score } from '../../db/playerTables.js'
import type { Lobby } from '../viewer/sources.js'

// What the resolvers of each type are given.

export type Player = { address: Address }

export type PlayerTotal = Score & { token: Address; net: bigint; atStake: bigint; collectable: bigint; final: boolean }

/** `mark` is the score that ranks it, as its cursor has it. */
export type Standing = Score & { address: Address; net: bigint; mark: string; rank: number; final: boolean }

export type DailyTotal = {
  day: bigint
  token: Address
  lobbyCount: number
  volume: bigint
  fees: bigint
  final: boolean
}

export type Collectable = {
  kind: 'CLAIM' | 'PAYOUT' | 'REFUND'
  lobbyId: bigint
  /** Only where a viewer asked, whose lobby may be one of the past. */
  lobby?: Lobby
  recipient: Address
  token: Address
  amount: bigint
  /** `0x` unless it is a claim. */
  claimId: Hex
  /** The block in which the lobby ended. */
  endBlock: bigint
}
