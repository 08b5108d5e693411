import type { Address } from 'viem'
import { findEngine, type GameEngine } from '../../engine/index.js'
import type { KeeperPolicy } from '../duty.js'

/** Where one game's policy differs from that of all. It names a contract, or else every contract of an engine. */
export type GamePolicy = {
  address?: Address | undefined
  engine?: GameEngine | undefined
  keeper: Partial<KeeperPolicy>
}

export type Policies = { policy: KeeperPolicy; games?: readonly GamePolicy[] }

export type GameIdentity = { address: Address; rulesId: string | null; rulesVersion: number | null }

/** The policy for a game contract. One that names its address comes before one that names its rules. */
export function policyOf({ policy, games = [] }: Policies, game: GameIdentity): KeeperPolicy {
  const own =
    games.find(({ address }) => address === game.address) ??
    games.find(({ engine }) => engine && findEngine([engine], game))
  return { ...policy, ...own?.keeper }
}
