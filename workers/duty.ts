import type { Address, Hex } from 'viem'
import type { DutyStatus, Lane, Purse } from '../db/keeperTables.js'
import { tournamentDutyKinds } from '../db/tournamentDutyKinds.js'
import type { LobbyPhase } from '../engine/index.js'
import type { TournamentAction } from './tournaments/tournamentAction.js'

// A task is stored as JSON, so its large numbers are decimal strings.

/** One call that the keeper could make. `player` is whom it skips, forfeits, settles or pays. */
export type Action =
  | { kind: 'forfeit'; player: Address }
  | { kind: 'skip'; player: Address; subject: Hex }
  | { kind: 'advance'; subject: Hex }
  | { kind: 'settle'; player: Address; seat: number }
  | { kind: 'start' }
  | { kind: 'cancel' }
  | { kind: 'deliver'; provider: Address; requestId: string }
  | { kind: 'rearm'; provider: Address; requestId: string }
  | { kind: 'claim'; player: Address; claimId: Hex }
  | { kind: 'payout'; player: Address }
  | { kind: 'refund'; player: Address }
  | TournamentAction

export type DutyKind = Action['kind']

export const dutyKinds = [
  'forfeit',
  'skip',
  'advance',
  'settle',
  'start',
  'cancel',
  'deliver',
  'rearm',
  'claim',
  'payout',
  'refund',
  ...tournamentDutyKinds,
] as const satisfies readonly DutyKind[]

/** What a worker needs to do a duty. Of its actions, the first that the chain allows is sent, and no other. */
export type Task = {
  actions: [Action, ...Action[]]
  purse: Purse
  /** For a duty that moves a live lobby: the step and phase that it was planned at. A payment has none. */
  step?: number
  phase?: LobbyPhase
  /** For a probe, which is expected to be refused: how long it then rests. */
  probeSeconds?: number
  /** The tournament whose budget pays: for its own duties, and for the moves of its lobbies. */
  tournamentId?: string
}

/** The `lobbyId` of a tournament's duty, unless it records a lobby's result. Our hub counts its lobbies from 1. */
export const NO_LOBBY = 0n

/** Something that is due in a lobby or a tournament. */
export type Duty = {
  /** The lobby or tournament, its state and what is due. The same duty has the same id, after a reorg or a restart too. */
  id: string
  lobbyId: bigint
  lane: Lane
  game: GameIdentity
  token: Address
  /** What is at stake. */
  amount: bigint
  why: string
  task: Task
  /** Its place among its lobby's or tournament's payments. */
  rank: number
  /** It is due by the clock, and no block shows that yet. */
  isGuess: boolean
  /** Why the policy leaves it, if it does. */
  left: string | undefined
}

export type GameIdentity = { address: Address; rulesId: string | null; rulesVersion: number | null }

/** How one try of a duty ended. */
export type Outcome = {
  dutyId: string
  status: DutyStatus
  action: Action
  reason?: string | undefined
  /** It was to be expected, so the duty is not backed off. */
  isRoutine?: boolean
  /** Its cause has a warning of its own. */
  isWarnedOf?: boolean
}

export const isOfTournament = (action: Action): action is TournamentAction => 'tournamentId' in action

/** What a duty belongs to, for a log line and its fields. */
export function subjectOf(lobbyId: bigint, action: Action): { name: string; fields: Record<string, string> } {
  return isOfTournament(action)
    ? { name: `Tournament ${action.tournamentId}`, fields: { tournamentId: action.tournamentId } }
    : { name: `Lobby ${lobbyId}`, fields: { lobbyId: String(lobbyId) } }
}

export function playerOf(action: Action): Address | null {
  return 'player' in action ? action.player : null
}
