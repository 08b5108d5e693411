import type { Address, Hex } from 'viem'
import type { LobbyHeader, SettlementMode } from '../../engine/index.js'

/** All that both the read models and the hub's views can say of a lobby. The two must be equal. */
export type LobbyPicture = Pick<
  LobbyHeader,
  | 'game'
  | 'token'
  | 'opener'
  | 'operator'
  | 'provider'
  | 'feeBps'
  | 'key'
  | 'config'
  | 'gameState'
  | 'phase'
  | 'mode'
  | 'step'
  | 'pot'
  | 'held'
  | 'participantCount'
  | 'contributionCount'
> & {
  settlement: { mode: SettlementMode; winner: Address | null; fee: bigint; distributable: bigint } | null
  contributions: {
    participant: Address
    amount: bigint
    positionId: Hex
    cumulativePot: bigint
    contributedAt: bigint
  }[]
  participants: { address: Address; totalStake: bigint; contributionCount: number; refunded: boolean }[]
  /** The hub cannot list its claims, so it is asked about those that the read models have. */
  paidClaimIds: Hex[]
}
