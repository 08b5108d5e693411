import pLimit from 'p-limit'
import type { Address } from 'viem'
import { isUnfunded } from '../../chain/transact.js'
import { describeError } from '../../engine/printable.js'
import type { Action, Outcome } from '../duty.js'
import { type CallDuty, limitInBatch, packCalls, reserveOf } from '../send/packCalls.js'
import type { BudgetedCall } from '../send/priceCalls.js'
import { reserveFor } from '../tournaments/reserveFor.js'
import { type Chooser, callDutyOf, chooseCall, MOVED_ON } from './chooseCall.js'
import type { OpenDuty } from './loadDuties.js'
import { type HubCall, prepareCall } from './prepareCall.js'
import { findFailures, MAX_GAS_IN_BATCH, rehearse, type Stage, showsCaller } from './rehearse.js'

/** The calls of one transaction; or duties that need none; or those that the node will not simulate for an empty key. */
export type Arranged = { calls: BudgetedCall[] } | { outcomes: Outcome[] } | { unfunded: Outcome[] }

export type Arrangement = { from: Address; gasLimit: number; hasBatcher: boolean }

/** `alone`: its call, if that is known to work from the key itself. */
type Candidate = HubCall & { open: OpenDuty; duty: CallDuty; alone?: BudgetedCall }

const SIMULATIONS_AT_ONCE = 8
/** A batch stays well under a block, and under the 2^24 gas that EIP-7825 allows a transaction. */
const batchGasOf = (blockGasLimit: number): number => Math.min(blockGasLimit / 4, 8_000_000)

export function mayBatch({ policy, hasFailed }: OpenDuty, { kind }: Action): boolean {
  return !hasFailed && (policy.batch || !showsCaller.includes(kind))
}

export const faultOf = ({ id, task }: OpenDuty, error: unknown): Outcome => ({
  dutyId: id,
  status: 'FAILED',
  action: task.actions[0],
  reason: describeError(error),
})

/** Yields batches of the candidates, and returns those that must go alone or be refused alone. */
async function* inBatches(stage: Stage, candidates: readonly Candidate[]): AsyncGenerator<Arranged, Candidate[]> {
  const unfit: Candidate[] = []
  let waiting = [...candidates]
  while (waiting.length > 1) {
    const verdicts = await rehearse(stage, waiting)
    const [batch, later, outcomes] = [new Map<Candidate, BudgetedCall>(), [] as Candidate[], [] as Outcome[]]
    let room = batchGasOf(stage.gasLimit)
    for (const [index, candidate] of waiting.entries()) {
      const [{ to, data, duty, open }, result] = [candidate, verdicts[index]]
      if (result?.verdict === 'movedOn')
        outcomes.push({ dutyId: duty.id, status: 'REFUSED', action: duty.action, reason: MOVED_ON })
      else if (result?.verdict === 'fit' && result.gasUsed + reserveOf([...batch.keys(), candidate]) <= room) {
        room -= result.gasUsed
        const gas = { gas: result.gasUsed, limit: limitInBatch(result.gasUsed) + reserveFor(duty.action) }
        batch.set(candidate, { to, data, ...gas, isBatched: true, duty, budgets: open.policy })
      } else (result?.verdict === 'unfit' || index === 0 ? unfit : later).push(candidate)
    }
    if (outcomes.length > 0) yield { outcomes }

    const calls = [...batch.values()]
    const isWorthIt = calls.length > 1 && packCalls(calls, stage.from).gasLimit <= stage.gasLimit
    const failures = isWorthIt ? await findFailures(stage, calls) : calls.map(() => true)
    if (failures.includes(true)) {
      for (const [index, candidate] of [...batch.keys()].entries()) (failures[index] ? unfit : later).push(candidate)
    } else if (calls.length > 0) yield { calls }
    waiting = later
  }
  return [...unfit, ...waiting]
}

/**
 * Simulates duties, and yields the transactions that would do them: batches first, so that what follows is simulated on
 * top of them. A duty whose first action does not fit a batch is estimated alone, which gives its refusal, its next
 * action or a call that only the key itself may make.
 */
export async function* arrangeCalls(
  chooser: Chooser,
  duties: readonly OpenDuty[],
  { from, gasLimit, hasBatcher }: Arrangement,
): AsyncGenerator<Arranged, void> {
  const stage: Stage = { rpc: chooser.rpc, hub: chooser.hub, from, gasLimit, at: 'pending' }
  const limit = pLimit(SIMULATIONS_AT_ONCE)

  async function firstCall(open: OpenDuty): Promise<Candidate[]> {
    const [action] = open.task.actions
    if (!hasBatcher || duties.length < 2 || !mayBatch(open, action)) return []
    // A fault here comes again when the duty is tried alone, and is recorded then.
    const call = await prepareCall(chooser, open.lobbyId, action).catch(() => undefined)
    return call && 'to' in call ? [{ ...call, open, duty: callDutyOf(open, action) }] : []
  }
  const candidates = (await limit.map(duties, firstCall)).flat()
  const unfit = yield* inBatches(stage, candidates)
  const isBatched = (open: OpenDuty): boolean => candidates.some((one) => one.open === open && !unfit.includes(one))

  const unfunded: Outcome[] = []
  const [outcomes, alone, fallbacks] = [[] as Outcome[], [] as BudgetedCall[], [] as Candidate[]]
  await limit.map(
    duties.filter((open) => !isBatched(open)),
    async (open) => {
      const choice = await chooseCall(chooser, open, stage).catch((error) => {
        if (!isUnfunded(error)) return faultOf(open, error)
        return void unfunded.push(faultOf(open, error))
      })
      if (!choice) return
      if ('status' in choice) return void outcomes.push(choice)
      const { to, data, gas, duty = callDutyOf(open, open.task.actions[0]) } = choice
      const isUntried = duty.action !== open.task.actions[0]
      if (hasBatcher && isUntried && gas < MAX_GAS_IN_BATCH && mayBatch(open, duty.action))
        fallbacks.push({ to, data, open, duty, alone: choice })
      else alone.push(choice)
    },
  )
  if (outcomes.length > 0) yield { outcomes }
  if (unfunded.length > 0) yield { unfunded }
  const leftOver = yield* inBatches(stage, fallbacks)
  for (const call of [...alone, ...leftOver.flatMap((one) => one.alone ?? [])]) yield { calls: [call] }
}
