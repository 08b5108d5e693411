import { type BonesState, bones, type GameEngine, jackpot, type Offering, rps } from '../../engine/index.js'
import { chooseBonesMove } from './chooseBonesMove.js'

/** What the bots at one table do, match after match. The host opens the lobby, and its guests join it. */
export type TableScript = {
  /** The bots' keys are derived from it. */
  name: string
  /** Its name in `dev.json`. */
  game: string
  engine: GameEngine
  /** By default, the engine's first. */
  offering?: Offering
  /** In whole tokens. */
  stake: bigint
  clockSeconds: number
  /** The host takes a seat, and calls the lobby off. */
  cancels?: boolean
  /** How long a lobby is left for the keeper to start. */
  startDelayMs?: number
  /** Who never moves. */
  silent?: 'guests' | 'all'
  /** A guest resigns on its first turn from this step on. */
  resignsAtStep?: number
  /** The move for the seat to act. Without it, the bots choose among the legal moves by chance. */
  strategy?(state: unknown): unknown
}

const playingBones = { game: 'bones', engine: bones, strategy: (state: BonesState) => chooseBonesMove(state) }
const playingRps = { game: 'rps', engine: rps }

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
]
