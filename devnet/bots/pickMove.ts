import { type Hex, keccak256, stringToHex } from 'viem'
import type { GameContext, GameEngine } from '../../engine/index.js'

/** Often enough to be seen, and seldom enough that a match gets to its end. */
const UNDO_ONE_IN = 4n

/** A large number that depends on a seat's secret and the step alone. */
export const chanceOf = (secret: Hex, step: number): bigint => BigInt(keccak256(stringToHex(`${secret}.${step}`)))

/**
 * One of a seat's legal moves, by a chance that depends on its secret and the step alone. In a transcript game it is
 * the first: the engine's best packet, or the settlement once the run is over.
 */
export function pickMove(
  engine: Pick<GameEngine, 'legalMoves' | 'isUndo' | 'transcript'>,
  ctx: GameContext<unknown, unknown>,
  reader: { seat: number; secret: Hex },
): unknown {
  const chance = chanceOf(reader.secret, ctx.lobby.step)
  const legal = engine.legalMoves(ctx, reader)
  if (engine.transcript) return legal[0]
  const wantsUndo = chance % UNDO_ONE_IN === 0n
  const wanted = legal.filter((move) => (engine.isUndo?.(move) ?? false) === wantsUndo)
  const moves = wanted.length > 0 ? wanted : legal
  return moves.length > 0 ? moves[Number((chance / UNDO_ONE_IN) % BigInt(moves.length))] : undefined
}
