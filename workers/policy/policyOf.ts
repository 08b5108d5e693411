import type { Address } from 'viem'
import { findEngine, type GameEngine } from '../../engine/index.js'
import type { GameIdentity } from '../duty.js'
import type { FullPolicy, KeeperPolicy, PerToken } from './keeperPolicy.js'

/** Where one game's policy differs from that of all. It names a contract, or else every contract of an engine. */
export type GamePolicy = {
  address?: Address | undefined
  engine?: GameEngine | undefined
  keeper: Partial<KeeperPolicy>
}

export type Policies = { policy: FullPolicy; games?: readonly GamePolicy[] | undefined }

const asTable = (amounts: PerToken): Record<string, bigint> =>
  typeof amounts === 'bigint' ? { default: amounts } : amounts

/** A game's own amounts leave in force those of the tokens that they do not cover. */
function over(all: PerToken, own: PerToken | undefined): PerToken {
  if (own === undefined) return all
  return 'default' in asTable(own) ? own : { ...asTable(all), ...asTable(own) }
}

/** The policy for a game contract. One that names its address comes before one that names its rules. */
export function policyOf({ policy, games = [] }: Policies, game: GameIdentity): KeeperPolicy {
  const own = (
    games.find(({ address }) => address === game.address) ??
    games.find(({ engine }) => engine && findEngine([engine], game))
  )?.keeper
  return {
    ...policy,
    ...own,
    minPot: over(policy.minPot, own?.minPot),
    minClaim: over(policy.minClaim, own?.minClaim),
    minPool: over(policy.minPool, own?.minPool),
  }
}

export function amountFor(amounts: PerToken, token: Address, otherwise = 1n): bigint {
  return asTable(amounts)[token] ?? asTable(amounts).default ?? otherwise
}
