import type { Address } from 'viem'
import type { GameContext } from '../../game/gameEngine.js'
import type { JackpotConfig } from './jackpotConfig.js'
import type { JackpotState } from './jackpotState.js'

type JackpotContext = GameContext<JackpotConfig, JackpotState>

/** The same for every reader. It reads no ledger. `ticket` and `winner` are `null` before the draw. */
export type JackpotView = {
  stage: 'UPCOMING' | 'OPEN' | 'CLOSED' | 'DRAWING' | 'DRAWN' | 'CANCELLED'
  opensAt: bigint
  closesAt: bigint
  minimumStake: bigint
  pot: bigint
  entrantCount: number
  entryCount: number
  ticket: bigint | null
  winner: Address | null
}

function stageOf({ lobby: { phase }, config, timestamp }: JackpotContext): JackpotView['stage'] {
  if (phase === 'CANCELLED') return 'CANCELLED'
  if (phase === 'RESOLVED') return 'DRAWN'
  if (phase === 'WAITING_RANDOMNESS') return 'DRAWING'
  if (timestamp < config.opensAt) return 'UPCOMING'
  return timestamp < config.closesAt ? 'OPEN' : 'CLOSED'
}

export function jackpotView(ctx: JackpotContext): JackpotView {
  const { lobby, config, state } = ctx
  return {
    stage: stageOf(ctx),
    opensAt: config.opensAt,
    closesAt: config.closesAt,
    minimumStake: config.minimumStake,
    pot: lobby.pot,
    entrantCount: lobby.participantCount,
    entryCount: lobby.contributionCount,
    ticket: state.winner === null ? null : state.ticket,
    winner: state.winner,
  }
}
