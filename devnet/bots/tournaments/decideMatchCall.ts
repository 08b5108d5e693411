import { encodeFunctionData } from 'viem'
import { pvpHubAbi as abi, type GameContext } from '../../../engine/index.js'
import type { Bot } from '../createBot.js'
import { type BotCall, decideCall } from '../decideCall.js'
import type { Fixture } from './fixtures.js'
import { dawdleSeconds } from './pace.js'
import type { OpenMatch, SeenTournament } from './readTournaments.js'

export type BotMatch = { fixture: Fixture; tournament: SeenTournament; match: OpenMatch; bots: readonly Bot[] }

/** Late enough for the match to have begun, and before any can have ended. */
const LEAVES_AT_STEP = 3
/** A longer wait for a walkover would look like a tournament that is stuck. */
const LONGEST_ABSENCE_SECONDS = 120

function mishapOf({ fixture, tournament, match }: BotMatch): Fixture['mishap'] {
  if (tournament.round !== 1 || match.index !== tournament.matchCount - 1) return undefined
  return fixture.mishap && tournament.showUpSeconds > LONGEST_ABSENCE_SECONDS ? 'leaves' : fixture.mishap
}

/**
 * What a bot does next in a tournament's lobby, if anything. It only enters and moves: the start, the timeouts and the
 * result are the keeper's. Either player may be a stranger.
 */
export function decideMatchCall(
  at: BotMatch,
  ctx: GameContext<unknown, unknown>,
  uptimeSeconds: number,
): BotCall | undefined {
  const { fixture, tournament, match, bots } = at
  const waited = Number(ctx.timestamp - match.openedAt)
  for (const [side, player] of match.players.entries()) {
    const by = bots.find(({ address }) => address === player)
    const mishap = side === 1 ? mishapOf(at) : undefined
    if (!by || mishap === 'staysAway') continue
    if (ctx.lobby.phase !== 'WAITING_FOR_PLAYERS') {
      const hasLeft = mishap === 'leaves' && ctx.lobby.step >= LEAVES_AT_STEP
      const move = hasLeft ? undefined : decideCall({ ...fixture, name: 'tournament' }, [by], ctx, 0)
      if (move) return move
      continue
    }
    const comesAfter = (dawdleSeconds(tournament.showUpSeconds, uptimeSeconds) * (side + 1)) / 2
    if (ctx.ledger.getParticipantContext(player).joined) continue
    if (waited < comesAfter || waited > tournament.showUpSeconds) continue
    const args = [ctx.lobby.id, fixture.engine.entryStake(ctx.config), '0x'] as const
    return { by, data: encodeFunctionData({ abi, functionName: 'enterLobby', args }) }
  }
  return undefined
}
