import type { Address } from 'viem'
import type { Outcome, Reader } from '../../game/gameEngine.js'
import { bothSeats, rankPlayers } from '../twoSeats.js'
import { openCommitment } from './rpsLegalMoves.js'
import type { RpsMove } from './rpsMove.js'
import type { RpsPick } from './rpsPick.js'
import { stageOf } from './rpsStage.js'
import { lastRoundOf, type RpsContext, winnerOf } from './rpsSteps.js'

export type RpsSeatView = {
  player: Address | null
  wins: number
  /** The move that the match waits for from this seat. */
  owes: RpsMove['kind'] | null
  /** This round's, once it is revealed. Until then only the reader whose secret opens the commitment sees it. */
  pick: RpsPick | null
  /** The last finished round's. */
  lastPick: RpsPick | null
}

/** `stage` and `deadline` are `null` unless the match is in play. */
export type RpsView = {
  round: number
  lastRound: number
  winsNeeded: number
  stage: RpsMove['kind'] | null
  deadline: bigint | null
  seats: RpsSeatView[]
}

export function rpsView(ctx: RpsContext, reader: Reader): RpsView {
  const { lobby, config, state } = ctx
  const stage = stageOf(lobby.phase, config, state)
  const ownPick = openCommitment(ctx, reader)?.pick ?? null
  return {
    round: state.round,
    lastRound: lastRoundOf(config),
    winsNeeded: config.winsNeeded,
    stage: stage?.kind ?? null,
    deadline: stage?.deadline ?? null,
    seats: bothSeats.map((seat) => ({
      player: state.players[seat],
      wins: state.wins[seat],
      owes: stage?.owing.includes(seat) ? stage.kind : null,
      pick: state.picks[seat] ?? (seat === reader.seat ? ownPick : null),
      lastPick: state.lastPicks?.[seat] ?? null,
    })),
  }
}

function reasonOf({ config, state }: RpsContext): string {
  if (state.quitter !== null) return 'QUIT'
  if (state.abandoned) return 'NO_CONTEST'
  return state.wins.includes(config.winsNeeded) ? 'WINS_REACHED' : 'LAST_ROUND'
}

export function rpsOutcome(ctx: RpsContext): Outcome | undefined {
  if (ctx.lobby.phase !== 'RESOLVED') return undefined
  return { ranking: rankPlayers(ctx.state, winnerOf(ctx.state)), reason: reasonOf(ctx) }
}
