import { type Address, zeroAddress } from 'viem'
import type { Action, Duty, Task } from '../duty.js'
import { isSmallPot, whyLeft } from '../policy/whyLeft.js'
import { actionsForOpenings, REARM_AFTER, withUsualTimeouts } from './actionsForOpenings.js'
import { actionsForSettling } from './actionsForSettling.js'
import { actionsForWaits } from './actionsForWaits.js'
import { type ChainTime, clockFor, earliest } from './chainTime.js'
import type { LiveLobby } from './loadLiveLobbies.js'
import { whyDue } from './whyDue.js'

export type Moves = {
  duties: Duty[]
  /** The chain time at which the answer may change with no event. */
  nextAt: bigint | undefined
  /** Why it has no deadline, if it has also been silent for too long. */
  noWayOn: string | undefined
}

const AHEAD_PROBE_SECONDS = 600
/** A seat that is too dear to settle holds up the later ones for this long. Each then gets a duty of its own. */
const SETTLE_APART_AFTER = 60n
/** A cancel that waits for a result is due once its tournament is called off, which is no event of the lobby's. */
const HELD_CANCEL_SECONDS = 3600n

const summary = (actions: readonly Action[]): string => [...new Set(actions.map(({ kind }) => kind))].join('+')

/** Whether no wait will move it on, so that only a start, randomness or a cancel can. */
function isIdle({ lobby: { phase, participantCount, pot }, waits, tie }: LiveLobby): boolean {
  if (phase === 'WAITING_RANDOMNESS') return true
  if (phase === 'WAITING_FOR_PLAYERS') return participantCount > 0 || tie !== undefined
  const hasDeadline = waits?.some(
    ({ actor, dueAt, forfeitAt }) => dueAt > 0n || (actor !== zeroAddress && forfeitAt > 0n),
  )
  return (pot > 0n || tie !== undefined) && hasDeadline === false
}

/** The start or cancel that the policy wants tried on the chance that the chain allows it. */
function probeActions(
  { lobby, requestId, tie, policy: { probe, startDelaySeconds } }: LiveLobby,
  now: bigint,
): Action[] {
  if (probe.length === 0) return []
  const settledAt = lobby.changedAt + BigInt(startDelaySeconds)
  const openings = { startAt: settledAt, ...(probe.includes('cancel') && { cancelAt: settledAt }) }
  const actions = actionsForOpenings({ lobby, openings, requestId, startDelaySeconds, tie }, now)
  return actions.some(({ kind }) => kind === 'start' || kind === 'cancel') ? actions : []
}

function whyNoWayOn({ lobby, policy, promised, hasLiveness, problem }: LiveLobby, now: bigint): string | undefined {
  const isInPlay = lobby.phase === 'IN_PROGRESS' || lobby.phase === 'WAITING_PLAYER_ACTION'
  const isSilent = now >= lobby.changedAt + BigInt(policy.stuckAfterSeconds)
  if (!isInPlay || !isSilent || lobby.pot === 0n || Object.keys(promised).length > 0) return undefined
  const cause = problem ?? (hasLiveness ? 'Its game names no deadline.' : 'Its game has no liveness view.')
  return `Nobody has moved for at least ${policy.stuckAfterSeconds} s. ${cause}`
}

/** What is due in a live lobby. `skips`: how often each player has been skipped, if that is known. */
export function planMoves(live: LiveLobby, time: ChainTime, skips: ReadonlyMap<Address, number> | undefined): Moves {
  const { lobby, game, policy, waits = [], promised, requestId, tie } = live
  const { maxSkips, startDelaySeconds } = policy
  const idle = isIdle(live)
  const openings = withUsualTimeouts(lobby, promised)
  const promisedAt = earliest(Object.values(promised))
  const { now, graceEnd, graceUntil } = clockFor(policy, time)
  const stakes = { token: lobby.token, amount: lobby.pot, graceUntil, isOfTournament: tie !== undefined }

  const settlements = live.hasTranscripts ? actionsForSettling(lobby) : []
  // An advance scores unsettled seats zero, so it is only ever the fallback of a settlement that the chain refuses.
  const sparesSeats = settlements.length > 0 && !policy.duties.includes('settle')

  const actionsAt = (at: bigint): Action[] => [
    ...settlements,
    ...(sparesSeats ? [] : actionsForWaits({ waits, skips, maxSkips }, at)),
    ...(idle ? actionsForOpenings({ lobby, openings, requestId, startDelaySeconds, tie }, at) : []),
  ]

  /** A probe's id does not name the state, so that a stream of entries cannot raise its rate. */
  function toDuty(due: Action[], probe?: { name: string; seconds: number }): Duty[] {
    const allowed = due.filter(({ kind }) => !whyLeft(kind, policy, stakes))
    const [first, ...rest] = allowed.length > 0 ? allowed : due
    if (!first) return []
    const actions: Task['actions'] = [first, ...rest]
    const purse = isSmallPot(policy, stakes) ? 'SMALL_POTS' : 'MOVES'
    return [
      {
        id: `lobby-${lobby.id}-${probe?.name ?? `${lobby.stateDigest.slice(2, 18)}-${summary(actions)}`}`,
        lobbyId: lobby.id,
        lane: probe ? 'PROBE' : 'MOVE',
        game,
        token: lobby.token,
        amount: lobby.pot,
        why: probe ? 'The chain may allow it by now.' : whyDue(actions, live),
        task: {
          actions,
          purse,
          step: lobby.step,
          phase: lobby.phase,
          ...(probe && { probeSeconds: probe.seconds }),
          ...(tie && { tournamentId: String(tie.tournamentId) }),
        },
        rank: 0,
        isGuess: !probe && summary(actionsAt(time.head)) !== summary(due),
        left: whyLeft(first.kind, policy, stakes),
      },
    ]
  }

  const due = actionsAt(now)
  // Before the engine's time a refusal is expected, and must not leave the duty in backoff when that time comes.
  const isAhead = idle && promisedAt !== undefined && now < promisedAt && lobby.phase !== 'WAITING_RANDOMNESS'
  const probed = idle && !due.some(({ kind }) => kind === 'cancel') ? probeActions(live, now) : []
  const apartAt = lobby.changedAt + SETTLE_APART_AFTER
  const apart = now >= apartAt ? settlements.slice(1) : []
  const duties = [
    ...toDuty(due, isAhead ? { name: 'ahead', seconds: AHEAD_PROBE_SECONDS } : undefined),
    ...(summary(probed) === summary(due) ? [] : toDuty(probed, { name: 'probe', seconds: policy.probeSeconds })),
    ...apart.flatMap((action, index) => toDuty([action]).map((duty) => ({ ...duty, id: `${duty.id}-${index + 1}` }))),
  ]

  const sinceChange = [startDelaySeconds, policy.stuckAfterSeconds, REARM_AFTER].map((s) => lobby.changedAt + BigInt(s))
  const holdsCancel = tie?.awaitsResult && lobby.phase === 'WAITING_FOR_PLAYERS' && now >= (openings.cancelAt ?? 0n)
  const times = [
    ...(tie?.startBy === undefined ? [] : [tie.startBy + 1n]),
    ...(holdsCancel ? [now + HELD_CANCEL_SECONDS] : []),
    ...waits.flatMap(({ dueAt, forfeitAt }) => [dueAt + 1n, forfeitAt + 1n]),
    ...(idle ? [...Object.values(openings), promisedAt, ...sinceChange] : []),
    ...(duties.length > 0 ? [graceEnd] : []),
    ...(settlements.length > 1 ? [apartAt] : []),
  ]
  return {
    duties,
    nextAt: earliest(times.filter((at) => at !== undefined && at > time.head)),
    noWayOn: idle ? whyNoWayOn(live, now) : undefined,
  }
}
