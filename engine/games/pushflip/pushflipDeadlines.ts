import type { Address } from 'viem'
import type { LobbyContext, Openings } from '../../game/gameEngine.js'
import type { Wait } from '../../liveness.js'
import { padAddress } from '../../padAddress.js'
import type { LobbyPhase } from '../../phases.js'
import { dealerOwes, seatToAct } from './pushflipMoves.js'
import type { PushflipConfig, PushflipState } from './pushflipTypes.js'
import { seatAt } from './turns.js'

type Table = { config: PushflipConfig; state: PushflipState }

export const minTurnSeconds = 5
export const minDealerSeconds = 10
const startTimeout = 86_400n
const randomnessTimeout = 3_600n

export function pushflipWaits({ phase, config, state }: Table & { phase: LobbyPhase }): Wait[] {
  if (phase !== 'WAITING_PLAYER_ACTION') return []
  const owed = dealerOwes(state)
  const kind = owed === 'REVEAL' ? 'PLAYER_REVEAL' : 'PLAYER_ACTION'
  const waitFor = (actor: Address, dueAt: bigint, forfeitAt: bigint): Wait[] => [
    { kind, actor, subject: padAddress(actor), dueAt, forfeitAt },
  ]
  const after = (seconds: number): bigint => state.since + BigInt(seconds)
  if (owed) return waitFor(config.dealer, 0n, after(config.dealerSeconds))

  const seat = seatToAct(state)
  if (seat === null) return []
  const { player } = seatAt(state, seat)
  if (state.stage === 'TURN') return waitFor(player, after(config.turnSeconds), after(3 * config.turnSeconds))
  return waitFor(player, after(Math.max(minTurnSeconds, Math.floor(config.turnSeconds / 2))), 0n)
}

export function pushflipOpenings({ lobby, config, state }: Table & { lobby: LobbyContext }): Openings {
  const { since, bond, seats } = state
  if (lobby.phase === 'WAITING_RANDOMNESS') return { cancelAt: since + randomnessTimeout }
  if (lobby.phase !== 'WAITING_FOR_PLAYERS') return {}
  if (bond > 0n) return { startAt: since, cancelAt: since + startTimeout }
  return { cancelAt: since + (seats.length === config.seatCount ? BigInt(config.dealerSeconds) : startTimeout) }
}
