import type { Hex } from 'viem'
import { engineBuild, type GameContext, type GameEngine } from '../../engine/index.js'
import { limits } from '../limits/limits.js'
import { refusal } from '../refusal.js'

type LegalMove = { move: unknown; data: Hex; undo: boolean; forced: boolean }

/** A seat's moves, each with its action data. The reader has no secret: the API never takes one. */
export function listLegalMoves(
  engine: GameEngine,
  ctx: GameContext<unknown, unknown>,
  seat: number | null,
): LegalMove[] {
  const moves = engine.legalMoves(ctx, { seat })
  if (moves.length > limits.legalMoves) {
    const message = `${engineBuild(engine)} lists ${moves.length} moves, and the limit is ${limits.legalMoves}.`
    throw refusal('ENGINE_ANSWER_TOO_LARGE', message)
  }
  const forced = seat === null || moves.length === 0 ? undefined : engine.forcedMove?.(ctx, seat)
  const forcedData = forced === undefined ? undefined : engine.codecs.move.encode(forced)
  return moves.map((move) => {
    const data = engine.codecs.move.encode(move)
    return { move, data, undo: engine.isUndo?.(move) ?? false, forced: data === forcedData }
  })
}
