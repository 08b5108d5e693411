import type { Outcome } from './perform/performDuty.js'

/** A done duty is due again only after a reorg. Until then, this is the indexer's time to see its transaction. */
const AFTER_DONE = 5
/** One that is due again and again has no effect, and costs gas each time. */
const MAX_AFTER_DONE = 86_400
/** A fault may be over at any moment, and another try is free. */
const MAX_AFTER_FAULT = 30
/** A refusal is the chain's word, and slow to change. A revert is that too, and has cost gas. */
const MAX_AFTER_REFUSAL = 600

/** A refusal is routine at first: a player was quicker. One that lasts is news. */
export const TRIES_BEFORE_WARNING = 4

/** How long a duty rests after this many failed tries in a row: 1, 2, 4… seconds. */
export function restSeconds({ status, gasUsed }: Pick<Outcome, 'status' | 'gasUsed'>, attempts: number): number {
  if (status === 'DONE') return Math.min(AFTER_DONE * 2 ** attempts, MAX_AFTER_DONE)
  const limit = status === 'FAILED' && !gasUsed ? MAX_AFTER_FAULT : MAX_AFTER_REFUSAL
  return Math.min(2 ** Math.max(attempts - 1, 0), limit)
}
