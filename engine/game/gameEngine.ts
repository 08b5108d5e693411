import type { Address, Hex } from 'viem'
import type { Ledger } from '../ledger/createLedger.js'
import type { LobbyHeader } from '../ledger/rows.js'
import type { LivenessCall, Wait } from '../liveness.js'
import type { LobbyPhase } from '../phases.js'

/** A hook's answer. Nonsense gets a rejection: a throw is a bug in the engine. */
export type Verdict<T> = { ok: true; value: T } | Rejection
export type Rejection = { ok: false; reason: string }

export const accept = <T>(value: T): Verdict<T> => ({ ok: true, value })
export const reject = (reason: string): Rejection => ({ ok: false, reason })

/** To and from a contract's exact bytes. `decode` throws for bytes that the contract could not read. */
export type Codec<T> = { encode(value: T): Hex; decode(data: Hex): T }

export type EngineDescriptor = {
  /** What the contract's `rules()` reports. */
  rulesId: string
  rulesVersion: number
  /** This engine's own version. Change it with every change to its rules: history is then replayed. */
  build: string
  /** By locale. */
  name: Record<string, string>
}

/** What Solidity's `LobbyContext` holds. */
export type LobbyContext = Pick<
  LobbyHeader,
  | 'id'
  | 'key'
  | 'opener'
  | 'token'
  | 'pot'
  | 'participantCount'
  | 'contributionCount'
  | 'feeBps'
  | 'step'
  | 'phase'
  | 'config'
  | 'gameState'
>

/** All that a hook may know: the lobby and its ledger as they were before the call, and where and when it runs. */
export type HookScope = {
  lobby: LobbyContext
  ledger: Ledger
  chainId: number
  hub: Address
  blockNumber: bigint
  timestamp: bigint
}

export type OpenContext<Config> = HookScope & { config: Config }
export type GameContext<Config, State> = HookScope & { config: Config; state: State }

export type StepPhase = Extract<LobbyPhase, 'IN_PROGRESS' | 'WAITING_RANDOMNESS' | 'WAITING_PLAYER_ACTION' | 'RESOLVED'>

/** Where a step leads. `recipients` is empty unless it resolves the lobby. */
export type StepOutcome<State> = { state: State; phase: StepPhase; recipients: readonly Address[] }

export type Quote = { recipient: Address; amount: bigint }

/** The first chain times at which anyone at all may start or cancel the lobby as it stands. Absent: never. */
export type Openings = { startAt?: bigint; cancelAt?: bigint }

/**
 * A game's rules in TypeScript: a plain object that mirrors its contract's hooks.
 *
 * An engine is pure. It uses no clock, `Math.random`, I/O or floating-point money, and never changes its arguments.
 * Addresses and bytes reach it in lower case.
 */
export type GameEngine<Config = unknown, State = unknown, Move = unknown> = {
  descriptor: EngineDescriptor
  codecs: { config: Codec<Config>; state: Codec<State>; move: Codec<Move> }
  /**
   * Top-level fields of the state whose divergence is not a plain `STATE`: a running hash of commitments is a
   * `FOLD`, and a result that the contract works out at the end is a `SETTLEMENT`.
   */
  fieldKinds?: Record<string, 'FOLD' | 'SETTLEMENT'>

  open(ctx: OpenContext<Config>, opening: { opener: Address; data: Hex }): Verdict<{ key: Hex; state: State }>
  enter(
    ctx: GameContext<Config, State>,
    entry: { entrant: Address; stake: bigint; data: Hex },
  ): Verdict<{ positionId: Hex; state: State }>
  start(ctx: GameContext<Config, State>, call: { actor: Address; data: Hex }): Verdict<StepOutcome<State>>
  applyMove(ctx: GameContext<Config, State>, call: { actor: Address; move: Move }): Verdict<StepOutcome<State>>
  /** For a game that follows the liveness standard. Its four actions come here, and never to `applyMove`. */
  applyLiveness?(ctx: GameContext<Config, State>, call: LivenessCall & { actor: Address }): Verdict<StepOutcome<State>>
  applyRandomness(ctx: GameContext<Config, State>, randomness: Hex): Verdict<StepOutcome<State>>
  canCancel(ctx: GameContext<Config, State>, call: { actor: Address; data: Hex }): boolean
  quoteClaim(ctx: GameContext<Config, State>, claim: { claimId: Hex; data: Hex }): Verdict<Quote>

  /** The mirror of the `liveness` view. */
  waits?(lobby: { phase: LobbyPhase; config: Config; state: State }): Wait[]
  /** Tells the keeper when to try a start or a cancel. Only a simulation allows one. */
  openings?(lobby: { lobby: LobbyContext; config: Config; state: State }): Openings
}

/** An engine's identity as divergences record it, such as `bones@1+1.0.0`. */
export function engineBuild({ descriptor }: Pick<GameEngine, 'descriptor'>): string {
  return `${descriptor.rulesId}@${descriptor.rulesVersion}+${descriptor.build}`
}

/** The engine for the rules that a contract reports, if one is at hand. */
export function findEngine(
  engines: readonly GameEngine[],
  rules: { rulesId: string | null; rulesVersion: number | null },
): GameEngine | undefined {
  return engines.find(
    ({ descriptor }) => descriptor.rulesId === rules.rulesId && descriptor.rulesVersion === rules.rulesVersion,
  )
}
