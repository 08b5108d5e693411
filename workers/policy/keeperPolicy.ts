import { parseEther, parseGwei } from 'viem'
import { isLocalChain } from '../../chain/isLocalChain.js'
import { type DutyKind, dutyKinds } from '../duty.js'

/** In a token's smallest unit: one amount for every token, or one for each address, with `default` for the rest. */
export type PerToken = bigint | Readonly<Record<string, bigint>>

/** What may differ from game to game. Budgets are in wei, and count a rollup's L1 data fee. */
export type KeeperPolicy = {
  /** The calls that the keeper may make. */
  duties: readonly DutyKind[]
  /** How often a player is skipped, since their own last move, before the keeper waits for the forfeit instead. */
  maxSkips: number
  /** How long the players of a full lobby have to start it themselves. */
  startDelaySeconds: number
  /** How long after a halt of the chain nobody is skipped, forfeited or timed out. */
  graceSeconds: number
  /** The calls to try by simulation whenever they might be allowed, for a game with no engine to say when. */
  probe: readonly ('start' | 'cancel')[]
  /** The least time between two probes of one lobby. */
  probeSeconds: number
  /** How long a match with no deadline may be silent before it is reported as stuck. */
  stuckAfterSeconds: number
  /** A live lobby with a smaller pot gets its randomness, and nothing else. */
  minPot: PerToken
  /** A smaller claim, payout or refund is left for its player to collect. */
  minClaim: PerToken
  /** A tournament with a smaller pool is left to its players, and its lobbies are like any others. */
  minPool: PerToken
  /** The most that one call may cost. */
  callBudget: bigint
  /** The most that all calls for one lobby may cost. */
  lobbyBudget: bigint
  /** What a tournament may cost before its lobbies get only their randomness. */
  tournamentBudget: bigint
  /** The most that may be spent in 24 hours. A game's own holds beside that of all games. */
  dayBudget: bigint
  /** `false` sends each start and action from the keeper's key itself, for a game that cares who calls. */
  batch: boolean
}

/** What is the same for every game. */
export type SendingPolicy = {
  /** No transaction offers more for a unit of gas, in wei. */
  maxFeePerGas: bigint
  /** A longer wait for a block is a halt, and a grace period follows it. */
  haltSeconds: number
  /** A key with less, in wei, is reported as low. */
  lowBalance: bigint
  /** How many days of final records are kept. Unset: all of them, for good. */
  recordDays?: number
}

export type FullPolicy = KeeperPolicy & SendingPolicy

export const defaultPolicy: FullPolicy = {
  duties: dutyKinds,
  maxSkips: 2,
  startDelaySeconds: 10,
  graceSeconds: 120,
  probe: [],
  probeSeconds: 60,
  stuckAfterSeconds: 3600,
  minPot: 0n,
  minClaim: 1n,
  minPool: 0n,
  callBudget: parseEther('0.02'),
  lobbyBudget: parseEther('0.2'),
  tournamentBudget: parseEther('0.5'),
  dayBudget: parseEther('1'),
  batch: true,
  maxFeePerGas: parseGwei('500'),
  haltSeconds: 60,
  lowBalance: parseEther('0.05'),
}

/** Tests jump a local chain's clock, which looks like a halt, and its gas is play money. */
const onLocalChain: Partial<FullPolicy> = {
  graceSeconds: 0,
  callBudget: parseEther('1'),
  lobbyBudget: parseEther('100'),
  tournamentBudget: parseEther('1000'),
  dayBudget: parseEther('10000'),
}

/** An operator's policy, over the defaults for this chain. */
export function withDefaults(policy: Partial<FullPolicy>, chainId: number): FullPolicy {
  return { ...defaultPolicy, ...(isLocalChain(chainId) && onLocalChain), ...policy }
}
