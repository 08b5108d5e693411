import { counted } from '../format/words.js'
import type { HealthQuery, ProgressFragment } from '../generated/operations.js'

type Keeper = NonNullable<HealthQuery['keeper']>

/** Something that an operator should look at, and the page that shows it. */
export type Problem = { text: string; path: string }

const SILENT_QUEUE_SECONDS = 60
const BLOCKED_KEY_SECONDS = 300
const SHARED_KEY_SECONDS = 86_400

export function blocksBehind({ headBlock, indexedBlock }: ProgressFragment): number | null {
  return headBlock && indexedBlock ? Math.max(0, Number(BigInt(headBlock) - BigInt(indexedBlock))) : null
}

/** Nine tenths of it are spent. */
export const isBudgetLow = ({ daySpend, dayBudget }: Keeper): boolean =>
  BigInt(daySpend) > 0n && BigInt(daySpend) * 10n >= BigInt(dayBudget) * 9n

export const isQueueSilent = ({ countedAt }: Keeper['queues'][number], { seenAt }: Keeper): boolean =>
  Number(seenAt) - Number(countedAt) > SILENT_QUEUE_SECONDS

export const isKeyBlocked = ({ oldestPendingSeconds }: Keeper['keys'][number]): boolean =>
  (oldestPendingSeconds ?? 0) > BLOCKED_KEY_SECONDS

export const isKeyShared = ({ usedElsewhereAt }: Keeper['keys'][number], { seenAt }: Keeper): boolean =>
  usedElsewhereAt !== null && Number(seenAt) - Number(usedElsewhereAt) < SHARED_KEY_SECONDS

function keeperProblems(keeper: Keeper): (string | false)[] {
  const { running, holding, keys, queues, failures, openDuties } = keeper
  const isOverBudget = openDuties.some(({ status }) => status === 'OVER_BUDGET')
  return [
    !running && 'The keeper has stopped',
    running && holding !== null && 'The keeper is holding back',
    isOverBudget ? 'Duties are over budget' : isBudgetLow(keeper) && 'The gas budget is nearly spent',
    keys.some(({ low }) => low) && 'A key is low on gas money',
    keys.some(isKeyBlocked) && 'A transaction is not being mined',
    keys.some((key) => isKeyShared(key, keeper)) && 'A key was used elsewhere',
    queues.some(({ paused }) => paused) && 'A queue is paused',
    queues.some((queue) => isQueueSilent(queue, keeper)) && 'A queue cannot be reached',
    failures.totalCount > 0 && counted(failures.totalCount, 'failed duty', 'failed duties'),
  ]
}

/** A server without a keeper is no problem: it may only index. */
export function findProblems({ keeper, stuck, divergences }: HealthQuery): Problem[] {
  const texts = [
    stuck.totalCount > 0 && counted(stuck.totalCount, 'stuck pot'),
    ...(keeper ? keeperProblems(keeper) : []),
  ]
  const problems = texts.flatMap((text) => (text ? [{ text, path: '/operations' }] : []))
  if (divergences.totalCount === 0) return problems
  return [{ text: counted(divergences.totalCount, 'divergence'), path: '/divergences' }, ...problems]
}
