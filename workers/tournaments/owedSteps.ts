import { timeOf } from '../plan/whyDue.js'
import type { AwaitedLobby, KeptTournament, UndecidedMatch } from './loadTournaments.js'
import type { TournamentStep } from './tournamentAction.js'

/** A call that a tournament needs, now or from a time that is already known. */
export type Owed = {
  step: TournamentStep
  /** Tells it from the tournament's other duties of its kind. */
  name?: string
  why: string
  /** The chain time from which the contract allows it. */
  from: bigint
  /** It counts silence against someone, so a grace period holds it back. */
  isTimeout?: true
  /** The lobby whose result it records. */
  lobbyId?: bigint
  /** What it pays. */
  amount?: bigint
}

function resultDue({ id, phase, enterBy, endBy, bothCame }: AwaitedLobby): Pick<Owed, 'why' | 'from' | 'isTimeout'> {
  if (phase === 'CANCELLED') return { from: 0n, why: `Lobby ${id} was cancelled.` }
  if (!bothCame)
    return { from: enterBy + 1n, isTimeout: true, why: `A player had not entered lobby ${id} by ${timeOf(enterBy)}.` }
  if (phase === 'RESOLVED') return { from: 0n, why: `Lobby ${id} was resolved.` }
  return { from: endBy + 1n, isTimeout: true, why: `Lobby ${id} had not ended by ${timeOf(endBy)}.` }
}

function stepOfMatch({ round, index, attempts, lobby }: UndecidedMatch, playerCount: number): Owed {
  if (!lobby) {
    const why = `A match of round ${round} ${attempts === 0 ? 'had no lobby yet' : 'was still undecided after its last lobby'}.`
    return { step: { kind: 'openMatch', round, index }, name: `${round}-${index}-${attempts}`, from: 0n, why }
  }
  // One call records whatever the result is by then, so a walkover and a win are the same duty.
  const step = { kind: 'recordResult', round, index, playerCount } as const
  return { step, name: `${round}-${index}-${lobby.id}`, lobbyId: lobby.id, ...resultDue(lobby) }
}

/** What moves a tournament on. A draw that still waits for randomness has duties of its own, down to its cancel. */
export function owedSteps({ tournament, drawPhase, matches }: KeptTournament): Owed[] {
  const { status, playerCount, size, minPlayers, closesAt } = tournament
  if (status === 'PLAYING') return matches.map((match) => stepOfMatch(match, playerCount))
  if (status === 'OPEN') {
    const closed = `Entry closed at ${timeOf(closesAt)} with ${playerCount} of ${size} places taken`
    if (playerCount === size) return [{ step: { kind: 'startTournament' }, from: 0n, why: 'It was full.' }]
    if (playerCount >= minPlayers) return [{ step: { kind: 'startTournament' }, from: closesAt, why: `${closed}.` }]
    return [
      { step: { kind: 'callOff' }, from: closesAt, isTimeout: true, why: `${closed}, and it needs ${minPlayers}.` },
    ]
  }
  if (status !== 'DRAWING') return []
  if (drawPhase === 'RESOLVED')
    return [{ step: { kind: 'seedPlayers' }, from: 0n, why: 'Its draw had its randomness.' }]
  if (drawPhase !== 'CANCELLED') return []
  return [{ step: { kind: 'callOff' }, from: 0n, isTimeout: true, why: 'Its draw was cancelled.' }]
}

/** The prizes, refunds and profiles that a tournament holds and should not. */
export function owedReturns({ tournament: { status }, entrants }: KeptTournament): Owed[] {
  const hasEnded = status === 'FINISHED' || status === 'CALLED_OFF'
  const whyPay =
    status === 'FINISHED' ? 'This prize had not been paid.' : 'It was called off, and this fee had not been returned.'
  const payments = entrants
    .filter(({ award, paidTo }) => award > 0n && paidTo === null)
    .map(
      ({ player, award: amount }): Owed => ({
        step: { kind: 'payPlayer', player },
        name: player,
        from: 0n,
        why: whyPay,
        amount,
      }),
    )
  const why = `${hasEnded ? 'It had ended' : 'The player was out'}, and this profile was still in escrow.`
  const profiles = entrants
    .filter(({ isHome, outInRound }) => !isHome && (hasEnded || outInRound !== null))
    .map(({ player }): Owed => ({ step: { kind: 'sendHome', player }, name: player, from: 0n, why, amount: 0n }))
  return [...payments, ...profiles]
}
