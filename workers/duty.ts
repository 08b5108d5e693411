import type { Address, Hex } from 'viem'
import type { LobbyPhase } from '../engine/index.js'

// A duty travels through the queue as JSON, so its large numbers are decimal strings.

/** One call that the keeper could make. `player` is whom it skips, forfeits or pays. */
export type Action =
  | { kind: 'forfeit'; player: Address }
  | { kind: 'skip'; player: Address; subject: Hex }
  | { kind: 'advance'; subject: Hex }
  | { kind: 'start' }
  | { kind: 'cancel' }
  | { kind: 'deliver'; provider: Address; requestId: string }
  | { kind: 'rearm'; provider: Address; requestId: string }
  | { kind: 'claim'; player: Address; claimId: Hex }
  | { kind: 'payout'; player: Address }
  | { kind: 'refund'; player: Address }

export type DutyKind = Action['kind']

export const dutyKinds = [
  'forfeit',
  'skip',
  'advance',
  'start',
  'cancel',
  'deliver',
  'rearm',
  'claim',
  'payout',
  'refund',
] as const satisfies readonly DutyKind[]

/** Something that is due in a lobby. Of its actions, the first that the chain allows is sent, and no other. */
export type Duty = {
  /** Names its record, and so its backoff. */
  id: string
  /** Duties that exclude each other share this, and the queue holds one of them at a time. */
  jobId: string
  lobbyId: string
  /** For a duty that moves a live lobby: the step and phase that it was planned at. A payment has none. */
  step?: number
  phase?: LobbyPhase
  /** For a probe, which is expected to be refused: how long it then rests. */
  probeSeconds?: number
  actions: Action[]
}

export type KeeperPolicy = {
  /** How often a player is skipped, since their own last move, before the keeper waits for the forfeit instead. */
  maxSkips: number
  /** How long the players of a full lobby have to start it themselves. */
  startDelaySeconds: number
  /** The calls to try by simulation whenever they might be allowed, for a game with no engine to say when. */
  probe: readonly ('start' | 'cancel')[]
  /** The least time between two probes of one lobby. */
  probeSeconds: number
  /** How long a match with no deadline may be silent before it is reported as stuck. */
  stuckAfterSeconds: number
}

export const defaultPolicy: KeeperPolicy = {
  maxSkips: 2,
  startDelaySeconds: 10,
  probe: [],
  probeSeconds: 60,
  stuckAfterSeconds: 3600,
}
