import { type Action, type Duty, NO_LOBBY } from '../duty.js'
import { type ChainTime, clockFor, earliest } from '../plan/chainTime.js'
import { timeOf } from '../plan/whyDue.js'
import { whyLeft, whySmallPool } from '../policy/whyLeft.js'
import type { KeptTournament } from './loadTournaments.js'
import { type Owed, owedReturns, owedSteps } from './owedSteps.js'

export type TournamentPlan = {
  duties: Duty[]
  /** The chain time at which the answer may change with no event. */
  nextAt: bigint | undefined
}

/** As `Tournaments` has it. */
const STALL_SECONDS = 7n * 86_400n

/** What is due in a tournament. */
export function planTournament(kept: KeptTournament, time: ChainTime): TournamentPlan {
  const { tournament, contract, game, policy } = kept
  const { id, token, pool, progressAt, showUpSeconds, matchSeconds } = tournament
  const { now, graceUntil, graceEnd } = clockFor(policy, time)
  const tournamentId = String(id)

  const actionOf = ({ step }: Owed): Action => ({ ...step, contract, tournamentId })
  const whyLeave = ({ step, amount = pool, isTimeout }: Owed): string | undefined =>
    whySmallPool(policy, tournament) ??
    whyLeft(step.kind, policy, { token, amount, isOfTournament: true, ...(isTimeout && { graceUntil }) })

  function toDuty(owed: Owed, rank: number): Duty {
    const { step, name, why, from, lobbyId = NO_LOBBY, amount } = owed
    const isReturn = amount !== undefined
    return {
      id: `tournament-${id}-${step.kind}${name ? `-${name}` : ''}`,
      lobbyId,
      lane: isReturn ? 'PAYMENT' : 'MOVE',
      game,
      token,
      amount: amount ?? pool,
      why,
      task: { actions: [actionOf(owed)], purse: isReturn ? 'PAYMENTS' : 'MOVES', tournamentId },
      rank: isReturn ? rank : 0,
      isGuess: from > time.head,
      left: whyLeave(owed),
    }
  }

  const steps = owedSteps(kept)
  const stalledAt = progressAt + STALL_SECONDS + BigInt(showUpSeconds + matchSeconds)
  const mayStall = steps.some(({ step }) => step.kind !== 'callOff')

  /** Every step that is owed comes first, in one duty: any that is mined puts the stall off by another week. */
  function lastResort(): Duty[] {
    const why = `It had stood still since ${timeOf(progressAt)}.`
    const callOff: Owed = {
      step: { kind: 'callOff' },
      name: `since-${progressAt}`,
      from: stalledAt,
      isTimeout: true,
      why,
    }
    if (!mayStall || now < stalledAt || whyLeave(callOff)) return []
    const [first = callOff, ...rest] = [...steps.filter((owed) => !whyLeave(owed)), callOff]
    const duty = toDuty(callOff, 0)
    return [{ ...duty, task: { ...duty.task, actions: [actionOf(first), ...rest.map(actionOf)] } }]
  }

  const stalled = lastResort()
  const moves = stalled.length > 0 ? stalled : steps.filter(({ from }) => from <= now).map(toDuty)
  const times = [
    ...steps.map(({ from }) => from),
    ...(mayStall ? [stalledAt] : []),
    ...(moves.length > 0 ? [graceEnd] : []),
  ]
  return {
    duties: [...moves, ...owedReturns(kept).map(toDuty)],
    nextAt: earliest(times.filter((at) => at > time.head)),
  }
}
