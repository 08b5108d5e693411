import type { GameEngine, LobbyHeader, Openings } from '../../engine/index.js'
import type { Action } from '../duty.js'

export type StalledLobby = {
  lobby: LobbyHeader
  openings: Openings
  /** Its open request, if it waits for randomness. */
  requestId: bigint | null
  startDelaySeconds: number
}

const HOUR = 3600n
const DAY = 24n * HOUR

function usualCancelAt({ phase, openedAt, changedAt }: LobbyHeader): bigint {
  if (phase === 'WAITING_FOR_PLAYERS') return openedAt + DAY
  return changedAt + (phase === 'WAITING_RANDOMNESS' ? HOUR : DAY)
}

/**
 * When to try a start or a cancel. The engine may say so. With none, or a wrong one, the usual timeouts are tried all
 * the same, so that an engine can never strand a pot.
 */
export function openingsOf(lobby: LobbyHeader, engine: GameEngine | undefined): Openings {
  const usual = usualCancelAt(lobby)
  try {
    const [config, state] = [engine?.codecs.config.decode(lobby.config), engine?.codecs.state.decode(lobby.gameState)]
    const { startAt, cancelAt } = engine?.openings?.({ lobby, config, state }) ?? {}
    return {
      ...(typeof startAt === 'bigint' && { startAt }),
      cancelAt: typeof cancelAt === 'bigint' && cancelAt < usual ? cancelAt : usual,
    }
  } catch {
    return { cancelAt: usual }
  }
}

/** For a lobby that no wait will move on. A cancel always comes last: a match is better than a refund. */
export function actionsForOpenings(
  { lobby, openings, requestId, startDelaySeconds }: StalledLobby,
  now: bigint,
): Action[] {
  const { startAt, cancelAt } = openings
  // An empty pot is not stuck, and not worth the gas.
  const cancel: Action[] = lobby.pot > 0n && cancelAt !== undefined && now >= cancelAt ? [{ kind: 'cancel' }] : []

  if (lobby.phase === 'WAITING_FOR_PLAYERS') {
    const isStartDue = startAt !== undefined && now >= startAt && now >= lobby.changedAt + BigInt(startDelaySeconds)
    return isStartDue || cancel.length > 0 ? [{ kind: 'start' }, ...cancel] : []
  }
  if (requestId === null) return cancel
  const request = { provider: lobby.provider, requestId: String(requestId) }
  const rearm: Action[] = now >= lobby.changedAt + DAY ? [{ kind: 'rearm', ...request }] : []
  return [{ kind: 'deliver', ...request }, ...rearm, ...cancel]
}
