import type { Action } from '../duty.js'
import type { LiveLobby } from './loadLiveLobbies.js'

/** Chain time, which a game may set to anything. */
export function timeOf(seconds: bigint | undefined): string {
  const date = new Date(Number(seconds) * 1000)
  return Number.isNaN(date.getTime()) ? String(seconds) : date.toISOString().replace('.000', '')
}

/** Why a live lobby's actions are due, for its record. */
export function whyDue(actions: readonly Action[], { lobby, waits = [], tie }: LiveLobby): string {
  const [first] = actions
  const since = timeOf(lobby.changedAt)
  if (first?.kind === 'forfeit') {
    const wait = waits.find(({ actor, forfeitAt }) => actor === first.player && forfeitAt > 0n)
    return `${first.player} had not moved by the forfeit deadline of ${timeOf(wait?.forfeitAt)}.`
  }
  if (first?.kind === 'skip' || first?.kind === 'advance') {
    const deadline = timeOf(waits.find(({ subject, dueAt }) => subject === first.subject && dueAt > 0n)?.dueAt)
    return first.kind === 'skip'
      ? `${first.player} had not moved by ${deadline}.`
      : `Its deadline of ${deadline} had passed.`
  }
  if (first?.kind === 'settle') return `Play had ended by ${since}, and nobody had settled seat ${first.seat}.`
  if (lobby.phase === 'WAITING_RANDOMNESS') return `It had waited for randomness since ${since}.`
  if (lobby.phase !== 'WAITING_FOR_PLAYERS') return `Nobody had moved since ${since}, and its game names no deadline.`
  if (tie && first?.kind === 'start') return `Both players of this tournament's match had entered by ${since}.`
  return actions.some(({ kind }) => kind === 'cancel')
    ? `It had not started by its timeout. It opened at ${timeOf(lobby.openedAt)}.`
    : `Anyone could start it, and nobody had since the last entry at ${since}.`
}
