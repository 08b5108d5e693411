/** Decides how many blocks to ask for at a time. */
export type RangeSizer = {
  /** From 1 to `available`. */
  width(available: bigint): bigint
  /** The hub's own count gives the density of its logs before any is fetched. */
  expect(blocks: bigint, logs: number): void
  served(blocks: bigint, logs: number): void
  refused(blocks: bigint): void
}

/** About 3 MB of JSON: large enough to hide a round trip, and small enough to keep memory flat. */
export const LOGS_PER_RANGE = 2500
export const MAX_RANGE_BLOCKS = 1_000_000
/** Full-width answers in a row before a narrowed range is doubled again. */
const MIN_PATIENCE = 2
const MAX_PATIENCE = 32

/**
 * A refusal halves the width, whatever its wording. One of a width that has just been served was bad luck, and is
 * soon forgotten; one of a new width looks like a limit, which is tried again ever more rarely.
 */
export function createRangeSizer(): RangeSizer {
  /** What the provider seems to allow. */
  let allowed = MAX_RANGE_BLOCKS
  /** What would hold `LOGS_PER_RANGE` logs. */
  let fitting = MAX_RANGE_BLOCKS
  /** The widest range served since the last refusal. */
  let proven = 0
  let patience = MIN_PATIENCE
  let answers = 0
  let isProbing = false

  const widthFor = (blocks: bigint, logs: number): number => (Number(blocks) * LOGS_PER_RANGE) / Math.max(logs, 1)

  return {
    width: (available) => BigInt(Math.max(1, Math.floor(Math.min(Number(available), allowed, fitting)))),
    expect(blocks, logs) {
      fitting = widthFor(blocks, logs)
    },
    served(blocks, logs) {
      // A quiet range says little of the next one, so the width at most doubles.
      fitting = Math.min(widthFor(blocks, logs), Math.max(fitting, Number(blocks) * 2))
      proven = Math.max(proven, Number(blocks))
      if (blocks < allowed) return
      if (isProbing) patience = MIN_PATIENCE
      isProbing = ++answers >= patience
      if (!isProbing) return
      allowed = Math.min(allowed * 2, MAX_RANGE_BLOCKS)
      answers = 0
    },
    refused(blocks) {
      // Ranges that were in flight together are refused together, and count once.
      if (blocks > allowed) return
      patience = blocks > proven ? Math.min(patience * 2, MAX_PATIENCE) : MIN_PATIENCE
      allowed = Math.max(1, Math.floor(Number(blocks) / 2))
      proven = 0
      answers = 0
      isProbing = false
    },
  }
}
