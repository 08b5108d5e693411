import type { Matches, Spot } from '../play/createMatches.js'
import { createRandom } from '../play/createRandom.js'
import { listProbes } from '../play/listProbes.js'
import { aims } from '../play/playMatch.js'
import { historyOf, type Position } from '../play/position.js'
import { type Finding, lengthOf, type Property } from './finding.js'
import { replayScript, type Script, scriptOf } from './replayScript.js'

/** How many edited matches are tried in all, and how many positions of other matches. */
const MAX_EDITS = 1500
const MAX_FRESH_POSITIONS = 200

/** The position with the probes that are like the call that failed, so that it is the same fault that shrinks. */
function spotLike(position: Position, { call, position: where }: Finding): Spot {
  if (!call) return { position, calls: [] }
  const probes = listProbes(position, 'all', createRandom('shrink'))
  const again = { ...call, time: position.time + call.time - where.time }
  const isSameKind = (position.depth === 0) === (call.hook === 'onLobbyOpen')
  const alike = probes.filter(({ label }) => label === call.label)
  return { position, calls: isSameKind ? [...alike, again] : [] }
}

/** The script less one run of calls: long runs first, and then every short one. */
function* cutsOf(script: Script): Generator<Script> {
  for (let size = script.length - 1; size > 0; size = size > 16 ? size >> 1 : size - 1) {
    for (let from = 1; from + size <= script.length; from++) yield script.toSpliced(from, size)
  }
}

/**
 * A shortest match that shows the same fault. It cuts out runs of calls for as long as the fault stays, then looks for
 * it in the openings of other matches, which no cut could reach, and last takes out the pauses that do not matter.
 */
export async function shrinkFinding(first: Finding, property: Property, matches: Matches): Promise<Finding> {
  let best = first
  const tried = new Set<string>()

  /** Whether the fault shows at one of these positions in at most `length` calls. If so, that is the new best. */
  async function improves(positions: readonly Position[], length: number): Promise<boolean> {
    const found = await property(positions.map((position) => spotLike(position, best)))
    if (!found || lengthOf(found) > length) return false
    best = found
    return true
  }

  async function cutOnce(): Promise<boolean> {
    for (const script of cutsOf(scriptOf(best.position))) {
      if (tried.size >= MAX_EDITS) break
      const position = replayScript(best.position.table, script)
      const { config, phase, gameState, pot, step } = position.lobby
      const key = [config, phase, gameState, pot, step, position.time, position.depth].join()
      if (tried.has(key)) continue
      tried.add(key)
      if (await improves([position], lengthOf(best) - 1)) return true
    }
    return false
  }

  const earlier = (match: Position): Position[] => historyOf(match).slice(0, best.position.depth)
  await improves(earlier(best.position), lengthOf(best) - 1)
  // What shows at the end of a long match often shows at the end of a short one, as after a resignation.
  const others = aims.map((_, index) => matches.play(index))
  await improves(
    others.filter(({ depth }) => depth < best.position.depth).sort((a, b) => a.depth - b.depth),
    lengthOf(best) - 1,
  )
  while (await cutOnce());

  for (let index = 0, looked = 0; looked < MAX_FRESH_POSITIONS && best.position.depth > 1; index++) {
    const positions = earlier(others[index] ?? matches.play(index))
    looked += positions.length
    if (await improves(positions, lengthOf(best) - 1)) while (await cutOnce());
  }

  for (let at = 1; at < best.position.depth && at < MAX_EDITS; at++) {
    const script = scriptOf(best.position)
    const step = script[at]
    if (!step || step.delay <= 2n) continue
    await improves([replayScript(best.position.table, script.with(at, { ...step, delay: 1n }))], lengthOf(best))
  }
  return best
}
