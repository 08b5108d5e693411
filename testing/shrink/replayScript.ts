import { createRandom } from '../play/createRandom.js'
import { partyCalls } from '../play/partyCalls.js'
import { playFirst } from '../play/playCall.js'
import { type Call, historyOf, type Position, type Table, unopened } from '../play/position.js'
import { legalCalls } from '../play/readPosition.js'
import { strangerCalls } from '../play/strangerCalls.js'
import { settlementCalls } from '../play/transcriptCalls.js'

/** A match as calls and the seconds before each, which can be edited and played again. */
export type Script = readonly { call: Call; delay: bigint }[]

export function scriptOf(position: Position): Script {
  return historyOf(position).flatMap(({ last }) =>
    last ? [{ call: last.call, delay: last.call.time - last.from.time }] : [],
  )
}

/** An edit changes whose turn it is, what a move's bytes are and when a deadline falls, so a call is played in spirit. */
function* callsLike(position: Position, call: Call, time: bigint): Generator<Call> {
  if (call.label === 'move') {
    const likeness = ({ data, choice, actor }: Call): number =>
      4 * Number(data === call.data) + 2 * Number(choice === call.choice) + Number(actor === call.actor)
    yield* legalCalls(position, time).sort((a, b) => likeness(b) - likeness(a))
    return
  }
  yield { ...call, time }
  if (call.label.startsWith("party's")) {
    const plays = partyCalls(position, 'plays', time, createRandom('replay'))
    yield* plays.filter(({ label, actor }) => label === call.label && actor === call.actor)
  }
  if (call.label === 'settlement') yield* settlementCalls(position, time)
  for (const other of strangerCalls(position)) if (other.label === call.label) yield other
  yield call
}

/** Plays what can still be played of a script, and leaves out the rest. */
export function replayScript(table: Table, script: Script): Position {
  return script.reduce(
    (position, { call, delay }) => playFirst(position, callsLike(position, call, position.time + delay)) ?? position,
    unopened(table),
  )
}
