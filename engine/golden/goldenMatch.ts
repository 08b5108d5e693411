import type { Address } from 'viem'
import type { HubGap } from '../adapter/hubGaps.js'
import type { LobbyEvent, LogEntry } from '../log/hubEvents.js'

/** One lobby's events from its opening, with all else that a replay needs. The lobby need not have ended. */
export type GoldenMatch = {
  chainId: number
  hub: Address
  /** The rules that it was played under; `null` for a game that names none and had no engine. */
  rules: { rulesId: string; rulesVersion: number } | null
  gaps: readonly HubGap[]
  entries: LogEntry<LobbyEvent>[]
}

export const GOLDEN_FORMAT = 'potkeeper-golden-match'

/** The version that this release writes. It must go on reading every earlier one. */
export const GOLDEN_VERSION = 1

/** In characters. A lobby with 10,000 entries takes a sixth of it. */
export const MAX_GOLDEN_LENGTH = 64_000_000
