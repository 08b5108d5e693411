import { type Divergence, type LobbyEvent, type LogEntry, replayEvent, type Stage } from '../engine/index.js'
import { isLost } from '../engine/replay/isLost.js'
import type { RunEvent } from '../engine/replay/seatRun.js'
import { type DealtMatch, followDeals, hasDeals } from './deals/followDeals.js'

/** How an event of the lobby or tournament `id` was checked. `isCompared`: an engine gave an answer to hold against the chain's. */
export type Check = { id: bigint; build: string | null; isCompared: boolean }

export type Batch = {
  matches: Map<bigint, DealtMatch>
  divergences: Divergence[]
  checks: Map<bigint, Check>
  runEvents: RunEvent[]
}

const gaveNoAnswer = ({ kind }: Divergence): boolean => kind === 'REJECTED' || kind === 'ENGINE_ERROR'

/** Replays the events of any lobbies, going on from `matches`, which it uses up. `checks` is by position. */
export function replayBatch(
  stage: Stage,
  entries: readonly LogEntry<LobbyEvent>[],
  matches = new Map<bigint, DealtMatch>(),
): Batch {
  const checks = new Map<bigint, Check>()
  const runEvents: RunEvent[] = []
  const divergences = entries.flatMap((entry) => {
    const { lobbyId } = entry.event
    const previous = matches.get(lobbyId)
    const wasLost = isLost(previous, stage.gaps)
    const { match, divergences, runEvents: happened } = replayEvent(stage, previous, entry)
    if (happened) runEvents.push(...happened)
    const rules = stage.rulesOf(match.header.game)
    const deals = hasDeals(rules?.engine.descriptor) && followDeals(stage, previous?.deals, match.header, entry)
    matches.set(lobbyId, deals ? { ...match, deals } : match)
    const build = rules?.build ?? null
    checks.set(entry.position, {
      id: lobbyId,
      build,
      isCompared: !!build && !wasLost && !divergences.some(gaveNoAnswer),
    })
    return divergences
  })
  return { matches, divergences, checks, runEvents }
}
