import type { Address, Hex } from 'viem'
import type { Ledger } from '../ledger/createLedger.js'
import type { LobbyHeader } from '../ledger/rows.js'
import type { LivenessCall, Wait } from '../liveness.js'
import type { LobbyPhase } from '../phases.js'
import type { Transcript } from '../transcript/readTranscripts.js'
import type { RunRules } from '../transcript/runRules.js'
import type { EngineDescriptor, LobbyChoice } from './descriptor.js'

/** A hook's answer. Nonsense gets a rejection: a throw is a bug in the engine. */
export type Verdict<T> = { ok: true; value: T } | Rejection
export type Rejection = { ok: false; reason: string }

export const accept = <T>(value: T): Verdict<T> => ({ ok: true, value })
export const reject = (reason: string): Rejection => ({ ok: false, reason })

/** To and from a contract's exact bytes. `decode` throws for bytes that the contract could not read. */
export type Codec<T> = { encode(value: T): Hex; decode(data: Hex): T }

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
export type GameContext<Config, State> = HookScope & {
  config: Config
  state: State
  /** By seat, in a transcript game, from a caller that has the log. Views and legal moves use them, and no hook does. */
  transcripts?: readonly Transcript[] | undefined
}

export type StepPhase = Extract<LobbyPhase, 'IN_PROGRESS' | 'WAITING_RANDOMNESS' | 'WAITING_PLAYER_ACTION' | 'RESOLVED'>

/** Where a step leads. `recipients` is empty unless it resolves the lobby. */
export type StepOutcome<State> = { state: State; phase: StepPhase; recipients: readonly Address[] }

export type Quote = { recipient: Address; amount: bigint }

/** An entry that a seated player may make in play. `kind` is the game's own word for it, such as `SCRY`. */
export type LegalEntry = { kind: string; stake: bigint; data: Hex }

/** The first chain times at which anyone at all may start or cancel the lobby as it stands. Absent: never. */
export type Openings = { startAt?: bigint; cancelAt?: bigint }

/**
 * Who is looking: a seat, or a spectator (`null`). `secret` is 32 random bytes that the seat's own client keeps for
 * the match. A game with hidden moves derives its salts from it, so that it can list them, and reveal them later.
 */
export type Reader = { seat: number | null; secret?: Hex }

/**
 * How a resolved match ended. `ranking` lists the players by place, the best first, and those who tie together. A
 * participant who is not in it shares the last place. `reason` is the game's own word, such as `BOARD_FULL`.
 */
export type Outcome = { ranking: readonly (readonly Address[])[]; reason: string }

/**
 * A game's rules in TypeScript: a plain object that mirrors its contract's hooks, and tells a client what to show.
 *
 * An engine is pure. It uses no clock, `Math.random`, I/O or floating-point money, and never changes its arguments.
 * Addresses and bytes reach it in lower case.
 */
export type GameEngine<Config = unknown, State = unknown, Move = unknown, View = unknown> = {
  descriptor: EngineDescriptor
  /** Contracts that it is for whatever they report, in lower case. The config's `address` sets it. */
  contracts?: readonly Address[]
  codecs: { config: Codec<Config>; state: Codec<State>; move: Codec<Move> }
  /**
   * Top-level fields of the state whose divergence is not a plain `STATE`: a running hash of commitments is a
   * `FOLD`, and a result that the contract works out at the end is a `SETTLEMENT`.
   */
  fieldKinds?: Record<string, 'FOLD' | 'SETTLEMENT'>
  /** For a transcript game: the rules of a run. `createTranscriptEngine` sets it. */
  transcript?: RunRules<Config>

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

  /** The config for a new lobby of one of the descriptor's offerings. */
  configure(choice: LobbyChoice): Config
  /** The id of the offering that a config is of. Anyone may open a lobby that is of none. */
  offeringOf(config: Config): string | undefined
  /** The least that an entry must stake. */
  entryStake(config: Config): bigint
  /** A party with no seat that the match needs, and that an invite-only lobby must therefore invite. */
  dealerOf?(config: Config): Address
  /** Who sits in each seat; `null` while it is empty. A game without seats has none. */
  seats(ctx: GameContext<Config, State>): readonly (Address | null)[]
  /** The seats that may move at `ctx.timestamp`. Several mean simultaneous play. */
  seatsToAct(ctx: GameContext<Config, State>): number[]
  /** What the reader's seat may play at `ctx.timestamp`. A move that takes a secret is listed only with one. */
  legalMoves(ctx: GameContext<Config, State>, reader: Reader): Move[]
  /** What the reader's seat may buy at `ctx.timestamp`, by a further entry. */
  legalEntries?(ctx: GameContext<Config, State>, reader: Reader): LegalEntry[]
  /** What a `SKIP` of this seat plays, in a game that has one. */
  forcedMove?(ctx: GameContext<Config, State>, seat: number): Move | undefined
  /** Whether a move takes one back. Only an offering with `undo` has such a move. */
  isUndo?(move: Move): boolean
  /** All that this reader may know, as plain data. */
  view(ctx: GameContext<Config, State>, reader: Reader): View
  /** `undefined` unless the lobby is resolved. */
  outcome(ctx: GameContext<Config, State>): Outcome | undefined
}
