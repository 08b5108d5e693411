import type { Db } from '../../db/connect.js'
import type { LobbySelection } from '../../db/lobbySelection.js'
import type { Divergence, LobbyEvent, LogEntry, Stage } from '../../engine/index.js'
import { previewDivergence, type TrailEntry } from './previewDivergence.js'
import { placeOf, seatHistory, traceSeat } from './seatHistory.js'

export type RecordedDivergence = Divergence & { resolvedAt: Date | null }

/** `cut`: a reorg took its packet's randomness. `unjudged`: there is no engine, or it threw. */
export type PreviewFate = 'cut' | 'agrees' | 'unjudged'

export type Rechecked = {
  /** The previews' divergences that the engine has too. */
  repeated: Divergence[]
  /** What becomes of the others, by position. */
  fates: Map<bigint, PreviewFate>
}

/** The divergences of some lobbies that hold something which only a preview can tell. */
export async function readPreviewed(db: Db, lobbies: LobbySelection): Promise<RecordedDivergence[]> {
  const rows = await db
    .selectFrom('replayDivergences')
    .selectAll()
    .where(lobbies('lobbyId'))
    .where('kind', 'in', ['PREVIEW', 'SETTLEMENT'])
    .orderBy('position')
    .execute()
  return rows.filter(({ seat }) => typeof seat === 'number')
}

function recheck(stage: Stage, own: LogEntry<LobbyEvent>[], row: RecordedDivergence): Divergence | PreviewFate {
  const opening = own[0]?.event
  const isServed = own.some(({ event, position }) => event.name === 'RandomnessFulfilled' && position > row.position)
  if (!isServed || opening?.name !== 'LobbyOpened') return 'cut'
  const rules = stage.rulesOf(opening.game)
  if (!rules) return 'unjudged'
  try {
    const history = seatHistory(stage, own, row.seat ?? 0)
    const [trace, chain] = [traceSeat(rules.engine, history), row.chainValue as TrailEntry]
    const found = previewDivergence(rules, history, trace, chain)
    if (!found) return 'agrees'
    // An engine that parts from the contract sooner never reaches this packet: the row stays, for a preview to place.
    return placeOf(history, trace, chain.entry).packet === row.packet ? found : 'unjudged'
  } catch {
    return 'unjudged'
  }
}

/**
 * Holds what previews found against the whole history of their lobbies, with no call to the chain. A settlement's
 * divergence in `found` gets back the place that a preview gave it for the same build.
 */
export function recheckPreviews(
  stage: Stage,
  entries: readonly LogEntry<LobbyEvent>[],
  recorded: readonly RecordedDivergence[],
  found: readonly Divergence[],
): Rechecked {
  const rechecked: Rechecked = { repeated: [], fates: new Map() }
  for (const row of recorded) {
    if (row.kind === 'SETTLEMENT') {
      const { seat, packet, instruction, opcode, operand } = row
      const again = found.find(({ position, kind }) => position === row.position && kind === row.kind)
      if (again?.engineBuild === row.engineBuild) Object.assign(again, { seat, packet, instruction, opcode, operand })
      continue
    }
    const own = entries.filter(({ event }) => event.lobbyId === row.lobbyId)
    const fate = recheck(stage, own, row)
    if (typeof fate === 'string') rechecked.fates.set(row.position, fate)
    else rechecked.repeated.push(fate)
  }
  return rechecked
}
