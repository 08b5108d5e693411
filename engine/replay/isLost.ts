import type { HubGap } from '../adapter/hubGaps.js'

/** Whether the engine cannot go on with a match: it has diverged, and the hub logs no state to resume from. */
export const isLost = (match: { hasDiverged: boolean } | undefined, gaps: readonly HubGap[] = []): boolean =>
  match?.hasDiverged === true && gaps.includes('gameState')
