import type { GameEngine, HubAdapter } from '../engine/index.js'
import type { DealerPolicy } from '../workers/dealer/dealerPolicy.js'
import type { HousePolicy } from '../workers/house/housePolicy.js'
import type { FullPolicy, KeeperPolicy, PerToken } from '../workers/policy/keeperPolicy.js'

type Amount = bigint | number | string

/** A policy as it may be written: wei also as a text such as `'0.5 eth'`, and a token's amount as a number or digits. */
type Written<Policy> = {
  [Key in keyof Policy]?: Policy[Key] extends bigint
    ? bigint | string
    : Policy[Key] extends PerToken
      ? Amount | Record<string, Amount>
      : Policy[Key]
}

/** The dealer's or the House's policy as it may be written. Addresses may be in any letter case. */
type WrittenAgent<Policy, Limits> = Written<Omit<Policy, 'tokens' | 'games' | 'dealers'>> & {
  /** The limits for each token that it serves, by address. */
  tokens?: Record<string, Limits>
  /** The game contracts that it serves. Without a list, every PushFlip contract. */
  games?: readonly string[]
}

/** One game of yours, or a policy for one of ours. Paths are relative to the config file. */
export type GameConfig = {
  /** It is matched to every contract whose `rules()` name it, and to `address` whatever that reports. */
  engine?: GameEngine
  /** A contract that is already on chain. */
  address?: string
  /** What `dev` and `deploy` put on chain: a `.sol` file, or a forge or Hardhat artifact. */
  contract?: string
  /** The folder of its cover, icon and manual. It needs an `engine`. */
  media?: string
  /** Where its policy differs from that of all games. */
  keeper?: Written<KeeperPolicy>
}

export type PotkeeperConfig = {
  /** By name, as `dev.json` and `deploy` list them. One with no engine, address or contract names a built-in game. */
  games?: Record<string, GameConfig>
  /** More engines, such as those of older rules. One for a built-in game's rules replaces ours. */
  engines?: readonly GameEngine[]
  keeper?: Written<FullPolicy>
  /** The limits of PushFlip's dealer, which runs where `DEALER_PRIVATE_KEY` is set. */
  dealer?: WrittenAgent<DealerPolicy, { maxBond: Amount; maxOpenBonds: Amount; minPay: Amount }>
  /** The limits of the House, which runs where `HOUSE_PRIVATE_KEY` is set, and the dealers that it trusts. */
  house?: WrittenAgent<HousePolicy, { maxStake: Amount; maxTables: number }> & { dealers?: readonly string[] }
  /** For a hub that `potkeeper deploy` did not make. */
  hub?: HubAdapter
}

/**
 * Types a `potkeeper.config.ts`.
 *
 * @example
 * export default defineConfig({
 *   games: { connectFour: { engine: connectFour, contract: 'ConnectFour.sol', media: 'media' } },
 *   keeper: { maxSkips: 4 },
 * })
 */
export function defineConfig(config: PotkeeperConfig): PotkeeperConfig {
  return config
}
