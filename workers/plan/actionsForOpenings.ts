import type { GameEngine, LobbyHeader, Openings } from '../../engine/index.js'
import type { Action } from '../duty.js'
import type { TournamentTie } from '../tournaments/loadTournamentTies.js'

export type StalledLobby = {
  lobby: LobbyHeader
  openings: Openings
  /** Its open request, if it waits for randomness. */
  requestId: bigint | null
  startDelaySeconds: number
  tie?: TournamentTie | undefined
}

const HOUR = 3600n
const DAY = 24n * HOUR
/** As `BlsRandomness` has it. */
export const REARM_AFTER = DAY

function usualCancelAt({ phase, openedAt, changedAt }: LobbyHeader): bigint {
  if (phase === 'WAITING_FOR_PLAYERS') return openedAt + DAY
  return changedAt + (phase === 'WAITING_RANDOMNESS' ? HOUR : DAY)
}

/** When the engine says that anyone may start or cancel. One that is missing or broken says nothing. */
export function askOpenings(lobby: LobbyHeader, engine: GameEngine | undefined): Openings {
  try {
    const [config, state] = [engine?.codecs.config.decode(lobby.config), engine?.codecs.state.decode(lobby.gameState)]
    const { startAt, cancelAt } = engine?.openings?.({ lobby, config, state }) ?? {}
    return { ...(typeof startAt === 'bigint' && { startAt }), ...(typeof cancelAt === 'bigint' && { cancelAt }) }
  } catch {
    return {}
  }
}

/** Whatever the engine says, a cancel is tried at the usual timeout, so that an engine can never strand a pot. */
export function withUsualTimeouts(lobby: LobbyHeader, asked: Openings): Openings {
  const usual = usualCancelAt(lobby)
  return { ...asked, cancelAt: asked.cancelAt !== undefined && asked.cancelAt < usual ? asked.cancelAt : usual }
}

/** For a lobby that no wait will move on. A cancel always comes last: a match is better than a refund. */
export function actionsForOpenings(
  { lobby, openings, requestId, startDelaySeconds, tie }: StalledLobby,
  now: bigint,
): Action[] {
  const { startAt, cancelAt } = openings
  // An empty pot is not stuck, and not worth the gas, unless it is a tournament's.
  const cancel: Action[] =
    (lobby.pot > 0n || tie) && cancelAt !== undefined && now >= cancelAt ? [{ kind: 'cancel' }] : []

  if (lobby.phase === 'WAITING_FOR_PLAYERS' && tie) {
    // The match's clock is running, so there is no delay. Its terms were checked to start with two, so it takes no engine.
    if (tie.startBy !== undefined && now <= tie.startBy && now >= (startAt ?? 0n)) return [{ kind: 'start' }]
    return tie.awaitsResult ? [] : cancel
  }
  if (lobby.phase === 'WAITING_FOR_PLAYERS') {
    const isStartDue = startAt !== undefined && now >= startAt && now >= lobby.changedAt + BigInt(startDelaySeconds)
    return isStartDue || cancel.length > 0 ? [{ kind: 'start' }, ...cancel] : []
  }
  if (requestId === null) return cancel
  const request = { provider: lobby.provider, requestId: String(requestId) }
  const rearm: Action[] = now >= lobby.changedAt + REARM_AFTER ? [{ kind: 'rearm', ...request }] : []
  return [{ kind: 'deliver', ...request }, ...rearm, ...cancel]
}
