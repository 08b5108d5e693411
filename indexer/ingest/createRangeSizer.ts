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
/** Full-width answers in a row before a narrowed range is widened, and by how much. */
const ANSWERS_BEFORE_WIDENING = 8
const WIDENING = 1.5

export function createRangeSizer(): RangeSizer {
  /** What the provider seems to allow. */
  let allowed = MAX_RANGE_BLOCKS
  /** What would hold `LOGS_PER_RANGE` logs. */
  let fitting = MAX_RANGE_BLOCKS
  let answers = 0

  const widthFor = (blocks: bigint, logs: number): number => (Number(blocks) * LOGS_PER_RANGE) / Math.max(logs, 1)

  return {
    width: (available) => BigInt(Math.max(1, Math.floor(Math.min(Number(available), allowed, fitting)))),
    expect(blocks, logs) {
      fitting = widthFor(blocks, logs)
    },
    served(blocks, logs) {
      // A quiet range says little of the next one, so the width at most doubles.
      fitting = Math.min(widthFor(blocks, logs), Math.max(fitting, Number(blocks) * 2))
      if (blocks < Math.floor(allowed) || ++answers < ANSWERS_BEFORE_WIDENING) return
      allowed = Math.min(Math.ceil(allowed * WIDENING), MAX_RANGE_BLOCKS)
      answers = 0
    },
    refused(blocks) {
      allowed = Math.max(1, Math.min(allowed, Math.floor(Number(blocks) / 2)))
      answers = 0
    },
  }
}
