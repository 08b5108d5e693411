import type { Divergence } from '../divergence.js'
import type { GameEngine } from '../game/gameEngine.js'
import type { LobbyHeader } from '../ledger/rows.js'
import type { LobbyEvent, LogEntry } from '../log/hubEvents.js'
import { bindRules } from '../replay/bindRules.js'
import { type Match, replayEvent } from '../replay/replayEvent.js'
import type { RunEvent } from '../replay/seatRun.js'
import type { GoldenMatch } from './goldenMatch.js'

/** One event, the lobby on either side of it, and what the replay found there. */
export type ReplayedEvent = {
  entry: LogEntry<LobbyEvent>
  before: LobbyHeader | undefined
  after: LobbyHeader
  divergences: Divergence[]
  /** In a transcript game, what the event made happen in the runs. */
  runEvents?: RunEvent[]
}

/** Replays a match event by event. With no engine, only the hub's own arithmetic is checked. */
export function* walkMatch(golden: GoldenMatch, engine: GameEngine | undefined): Generator<ReplayedEvent> {
  const rules = engine && bindRules(engine)
  const stage = { chainId: golden.chainId, hub: golden.hub, gaps: golden.gaps, rulesOf: () => rules }
  let previous: Match | undefined
  for (const entry of golden.entries) {
    const { match, ...found } = replayEvent(stage, previous, entry)
    yield { entry, before: previous?.header, after: match.header, ...found }
    previous = match
  }
}
