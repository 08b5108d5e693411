import { isLive } from '../../engine/index.js'
import { createRandom, type Random } from '../play/createRandom.js'
import { playFirst } from '../play/playCall.js'
import { MAX_CALLS } from '../play/playMatch.js'
import type { Call, Position } from '../play/position.js'
import { randomnessCall, strangerCalls } from '../play/strangerCalls.js'
import { atEachPosition, type Finding } from '../shrink/finding.js'

function* callsFrom(position: Position, provider?: Random): Generator<Call> {
  if (provider && position.lobby.phase === 'WAITING_RANDOMNESS') yield randomnessCall(provider.bytes(32), position.time)
  yield* strangerCalls(position)
}

/** Any call that is accepted will do: wherever it leads is reachable too, and must have a way out. */
function* runOut(from: Position, provider?: Random): Generator<Finding> {
  const when = provider ? '' : ' if randomness never arrives'
  let position = from
  while (isLive(position.lobby.phase)) {
    if (position.depth > from.depth + MAX_CALLS) {
      return yield { position: from, problem: `${MAX_CALLS} calls by a stranger do not end this match${when}.` }
    }
    const next = playFirst(position, callsFrom(position, provider))
    if (!next) {
      const cause = position.lobby.phase === 'WAITING_RANDOMNESS' ? when : ''
      const problem = `This lobby is stranded${cause}: a stranger cannot start, cancel, SKIP, FORFEIT or ADVANCE it.`
      return yield { position, problem }
    }
    position = next
  }
}

export const strandsNoPot = atEachPosition(function* (position) {
  yield* runOut(position, createRandom(position.lobby.gameState))
  yield* runOut(position)
})
