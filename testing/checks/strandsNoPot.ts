import { isLive, tableCodec } from '../../engine/index.js'
import { createRandom, type Random } from '../play/createRandom.js'
import { playFirst } from '../play/playCall.js'
import { MAX_CALLS } from '../play/playMatch.js'
import type { Call, Position } from '../play/position.js'
import { randomnessCall, strangerCalls } from '../play/strangerCalls.js'
import { settlementCalls } from '../play/transcriptCalls.js'
import { atEachPosition, type Finding } from '../shrink/finding.js'

/** Who helps a match to its end, besides a stranger with the usual calls. */
type Help = { provider?: Random; settles?: boolean }

function* callsFrom(position: Position, { provider, settles }: Help): Generator<Call> {
  if (provider && position.lobby.phase === 'WAITING_RANDOMNESS') yield randomnessCall(provider.bytes(32), position.time)
  if (settles) yield* settlementCalls(position)
  yield* strangerCalls(position)
}

/** Any call that is accepted will do: wherever it leads is reachable too, and must have a way out. */
function* runOut(from: Position, help: Help): Generator<Finding> {
  const when = help.provider ? '' : ' if randomness never arrives'
  let position = from
  while (isLive(position.lobby.phase)) {
    if (position.depth > from.depth + MAX_CALLS) {
      return yield { position: from, problem: `${MAX_CALLS} calls by a stranger do not end this match${when}.` }
    }
    const next = playFirst(position, callsFrom(position, help))
    if (!next) {
      const cause = position.lobby.phase === 'WAITING_RANDOMNESS' ? when : ''
      const problem = `This lobby is stranded${cause}: a stranger cannot start, cancel, SKIP, FORFEIT or ADVANCE it.`
      return yield { position, problem }
    }
    position = next
  }
  const voidsIn = ({ lobby }: Position): number =>
    tableCodec.decode(lobby.gameState).seats.filter(({ status }) => status === 'VOID').length
  if (help.settles && voidsIn(position) > voidsIn(from))
    yield { position, problem: 'A stranger who has every transcript cannot end this match without voiding a seat.' }
}

export const strandsNoPot = atEachPosition(function* (position) {
  const provider = createRandom(position.lobby.gameState)
  yield* runOut(position, { provider })
  yield* runOut(position, {})
  if (position.table.engine.transcript) yield* runOut(position, { provider, settles: true })
})
