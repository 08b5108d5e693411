import type { Hex } from 'viem'
import {
  type BonesState,
  bones,
  delve,
  type GameContext,
  type GameEngine,
  jackpot,
  type Offering,
  rps,
} from '../../engine/index.js'
import { chooseBonesMove } from './chooseBonesMove.js'
import { againstTheHouse, playingPushflip, sponsorPushflip } from './pushflipTactics.js'

/** A seat that is to act. `chance` is a large number that depends on its secret and the step alone. */
export type Turn<Config = unknown, State = unknown> = { ctx: GameContext<Config, State>; seat: number; chance: bigint }

export type Entry = { stake: bigint; data: Hex }

/** How long after the start its first lobby opens, and how long the rest after that match is. */
export type Rota = { firstDelayMs: number; firstRestMs: number }

/** What the bots at one table do, match after match. The host opens the lobby, and its guests join it. */
export type TableScript = {
  /** The bots' keys are derived from it. */
  name: string
  /** Its name in `dev.json`. */
  game: string
  engine: GameEngine
  /** By default, the engine's first. */
  offering?: Offering
  /** By default, the offering's fewest with an opponent. */
  seatCount?: number
  /** In whole tokens. */
  stake: bigint
  clockSeconds: number
  /** The host takes a seat, and calls the lobby off. */
  cancels?: boolean
  /** One seat is left for a visitor, who has this long to take it before the host calls the lobby off. */
  visitorPatienceMs?: number
  /** How long a lobby is left for the keeper to start. */
  startDelayMs?: number
  /** Who stops moving, and at which step: by default they never move. */
  silent?: 'guests' | 'all'
  silentFromStep?: number
  /** A guest resigns on its first turn from this step on. */
  resignsAtStep?: number
  /** The move for the seat to act. Without it, the bots leave the choice to `pickMove`. */
  strategy?(state: unknown, turn: Turn): unknown
  /** Whether the seat to act makes this one of its legal entries before it moves. Without it, the bots make none. */
  buys?(kind: string, turn: Turn): boolean
  /** What the host gives next, before anyone sits. A host that gives takes no seat. */
  sponsor?(ctx: GameContext<unknown, unknown>): Entry | undefined
  /** The last seat is left for the House, which sits only where each seat stakes this many times the least. */
  houseMultiple?: bigint
  /** Tables that have the same rota take turns, so that only one of them is ever live. */
  rota?: Rota
}

const playingBones = { game: 'bones', engine: bones, strategy: (state: BonesState) => chooseBonesMove(state) }
const playingRps = { game: 'rps', engine: rps }
const playingDelve = { game: 'delve', engine: delve }
/** Each deal takes seconds of CPU to prove, which the other tables' first matches must not have to share. */
const dealtPushflip = { ...playingPushflip, game: 'pushflip', rota: { firstDelayMs: 120_000, firstRestMs: 180_000 } }
const sponsoredPushflip = { ...dealtPushflip, sponsor: sponsorPushflip, clockSeconds: 30 }

/** Two seats of a transcript game play one round: the start, the opening randomness, their packets and its own. */
export const leavingAfterOneRound = { silent: 'all', silentFromStep: 5 } as const

/** The tables of the built-in games. */
export const tableScripts: readonly TableScript[] = [
  { ...playingBones, name: 'play', stake: 100n, clockSeconds: 20 },
  { ...playingBones, name: 'stall', stake: 50n, clockSeconds: 5, silent: 'guests' },
  { ...playingBones, name: 'resign', stake: 25n, clockSeconds: 20, startDelayMs: 15_000, resignsAtStep: 10 },
  { ...playingBones, name: 'cancel', stake: 20n, clockSeconds: 20, cancels: true },
  {
    name: 'drift',
    game: 'bonesDrifted',
    engine: bones,
    stake: 10n,
    clockSeconds: 20,
    strategy: (state: BonesState) => chooseBonesMove(state, { seeksKnockOut: true }),
  },
  { ...playingRps, name: 'rps.play', stake: 40n, clockSeconds: 60 },
  { ...playingRps, name: 'rps.stall', stake: 30n, clockSeconds: 10, silent: 'guests' },
  { ...playingRps, name: 'rps.abandon', stake: 15n, clockSeconds: 5, silent: 'all' },
  { name: 'jackpot', game: 'jackpot', engine: jackpot, stake: 5n, clockSeconds: 15, startDelayMs: Infinity },
  { ...playingDelve, name: 'delve.play', stake: 60n, clockSeconds: 60, seatCount: 3 },
  { ...playingDelve, ...leavingAfterOneRound, name: 'delve.abandon', stake: 35n, clockSeconds: 5 },
  { ...sponsoredPushflip, ...againstTheHouse, name: 'pushflip.house', stake: 10n, seatCount: 3 },
  { ...dealtPushflip, name: 'pushflip.stall', stake: 20n, clockSeconds: 10, silent: 'guests' },
  { ...sponsoredPushflip, name: 'pushflip.play', stake: 25n, seatCount: 4 },
]
