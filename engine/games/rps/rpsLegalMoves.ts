import type { Hex } from 'viem'
import type { Reader } from '../../game/gameEngine.js'
import { rpsCommitment } from './rpsCommitment.js'
import type { RpsMove } from './rpsMove.js'
import { type RpsPick, rpsPicks } from './rpsPick.js'
import { rpsSalt } from './rpsSalt.js'
import { stageOf } from './rpsStage.js'
import { bindingOf, type RpsContext } from './rpsSteps.js'

type Sealed = { pick: RpsPick; salt: Hex; commitment: Hex }

/** Each pick as this reader would commit it in this round. It takes a seat and a secret. */
function sealPicks(ctx: RpsContext, { seat, secret }: Reader): Sealed[] {
  const player = seat === null ? null : ctx.state.players[seat]
  if (!player || secret === undefined) return []
  const binding = bindingOf(ctx, player)
  const salt = rpsSalt(secret, { ...binding, chainId: ctx.chainId })
  return rpsPicks.map((pick) => ({ pick, salt, commitment: rpsCommitment(binding, pick, salt) }))
}

/** The reader's own commitment, if its secret opens it. So a client keeps nothing but the secret. */
export function openCommitment(ctx: RpsContext, reader: Reader): Sealed | undefined {
  const made = reader.seat === null ? null : ctx.state.commitments[reader.seat]
  return made ? sealPicks(ctx, reader).find(({ commitment }) => commitment === made) : undefined
}

export function rpsSeatsToAct({ lobby, config, state, timestamp }: RpsContext): number[] {
  const stage = stageOf(lobby.phase, config, state)
  return stage && timestamp <= stage.deadline ? stage.owing : []
}

/** The commits of rock, paper and scissors, in that order; or the one reveal. */
export function rpsLegalMoves(ctx: RpsContext, reader: Reader): RpsMove[] {
  if (reader.seat === null || !rpsSeatsToAct(ctx).includes(reader.seat)) return []
  if (ctx.state.commitments[reader.seat] === null) {
    return sealPicks(ctx, reader).map(({ commitment }) => ({ kind: 'COMMIT', commitment }))
  }
  const opened = openCommitment(ctx, reader)
  return opened ? [{ kind: 'REVEAL', pick: opened.pick, salt: opened.salt }] : []
}
