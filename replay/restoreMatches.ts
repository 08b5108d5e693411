import type { Db } from '../db/connect.js'
import { lobbiesIn } from '../db/lobbySelection.js'
import { readLobbyLogs } from '../db/readLog.js'
import { foldMatch, hookOutputs, isLobbyEntry, type LogEntry, replayEvent } from '../engine/index.js'
import { type DealtMatch, followDeals, hasDeals } from './deals/followDeals.js'
import type { KnownStage } from './readStage.js'

/** A lobby that another engine checked is `outdated`: it has no match here, and its events are in `history`. */
export type Restored = { matches: Map<bigint, DealtMatch>; outdated: bigint[]; history: LogEntry[] }

/** Gets matches back from the log, as they stood at a position that the replay has reached. */
export async function restoreMatches(
  db: Db,
  stage: KnownStage,
  lobbyIds: readonly bigint[],
  position: bigint,
): Promise<Restored> {
  const lobbies = lobbiesIn(lobbyIds)
  const entries = (await readLobbyLogs(db, lobbies, position)).filter(isLobbyEntry)
  const rows = await db.selectFrom('replays').selectAll().where(lobbies('lobbyId')).execute()
  const verdicts = new Map(rows.map((row) => [row.lobbyId, row]))
  // What the hub does not log, only the engine can work out again.
  const needsEngine = hookOutputs.some((output) => stage.gaps.includes(output))

  const matches = new Map<bigint, DealtMatch>()
  const outdated = new Set<bigint>()
  for (const entry of entries) {
    const { event } = entry
    const { lobbyId } = event
    if (
      event.name === 'LobbyOpened' &&
      verdicts.get(lobbyId)?.engineBuild !== (stage.rulesOf(event.game)?.build ?? null)
    ) {
      outdated.add(lobbyId)
    }
    if (outdated.has(lobbyId)) continue
    const previous = matches.get(lobbyId)
    const engine = previous && stage.rulesOf(previous.header.game)?.engine
    const match =
      needsEngine || engine?.transcript ? replayEvent(stage, previous, entry).match : foldMatch(previous, entry)
    const deals = hasDeals(engine?.descriptor) && followDeals(stage, previous?.deals, match.header, entry)
    matches.set(lobbyId, deals ? { ...match, deals } : match)
  }
  for (const [id, match] of matches) match.hasDiverged ||= verdicts.get(id)?.status === 'DIVERGED'
  return { matches, outdated: [...outdated], history: entries.filter(({ event }) => outdated.has(event.lobbyId)) }
}
