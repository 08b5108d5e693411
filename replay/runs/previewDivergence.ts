import type { Hex } from 'viem'
import type { Divergence, Json, Rules } from '../../engine/index.js'
import { compareResults } from '../../engine/replay/compareResults.js'
import { placeOf, type SeatHistory, type Trace } from './seatHistory.js'

/** One entry of the contract's trail. It is kept in `chainValue`, so that a later engine is judged with no chain. */
export type TrailEntry = { entry: number; packed: Hex | null }

/** The first entry in which the contract's trail and the engine's differ. */
export function firstDifference(trace: Trace, trail: readonly Hex[]): TrailEntry | undefined {
  for (let entry = 0; entry < Math.max(trace.length, trail.length); entry++) {
    if (trace[entry]?.result !== trail[entry]) return { entry, packed: trail[entry] ?? null }
  }
  return undefined
}

/** The divergence at one entry of the trail, unless the engine agrees with it. */
export function previewDivergence(
  { engine: { transcript }, build }: Rules,
  history: SeatHistory,
  trace: Trace,
  { entry, packed }: TrailEntry,
): Divergence | undefined {
  const own = trace[entry]?.result ?? null
  const place = placeOf(history, trace, entry)
  const anchor = history.anchors[(place.packet ?? -1) + 1]
  if (own === packed || !transcript || !anchor) return undefined
  const found = compareResults('PREVIEW', transcript, { seat: history.seat, engine: own, chain: packed })
  const withEntry = (value: Json, packed: Hex | null): Json => ({ ...Object(value), entry, packed })
  const values = { engineValue: withEntry(found.engineValue, own), chainValue: withEntry(found.chainValue, packed) }
  return { ...anchor, ...found, ...values, ...place, engineBuild: build }
}
