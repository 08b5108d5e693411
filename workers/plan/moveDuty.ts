import type { LobbyHeader } from '../../engine/index.js'
import type { Action, Duty } from '../duty.js'

/** The head's time, and our guess at the next block's, which is later on a chain that mines only when asked to. */
export type ChainTime = { head: bigint; next: bigint }

const summary = (actions: readonly Action[]): string => [...new Set(actions.map(({ kind }) => kind))].join('+')

/** The duty that moves a live lobby on, if any of its actions is due. */
export function moveDuty(lobby: LobbyHeader, time: ChainTime, actionsAt: (now: bigint) => Action[]): Duty[] {
  const actions = actionsAt(time.next)
  if (actions.length === 0) return []
  const jobId = `lobby-${lobby.id}-${lobby.stateDigest.slice(2, 18)}`
  // A guess that a node refuses must not leave the duty in backoff when the head shows it to be due.
  const isGuess = summary(actionsAt(time.head)) !== summary(actions)
  const id = `${jobId}-${summary(actions)}${isGuess ? '-early' : ''}`
  return [{ id, jobId, lobbyId: String(lobby.id), step: lobby.step, phase: lobby.phase, actions }]
}
