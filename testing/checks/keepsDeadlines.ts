import { askEngine, isForwarded } from '../play/askEngine.js'
import { openingsOf } from '../play/readPosition.js'
import { cancelCalls, overdueCalls, startCalls } from '../play/strangerCalls.js'
import { atEachPosition } from '../shrink/finding.js'

/** The keeper acts on `waits` and `openings`, so the hooks must do as they say, to the second. */
export const keepsDeadlines = atEachPosition(function* (position) {
  const overdue = overdueCalls(position)
  for (const call of overdue) {
    const stated = `waits opens this ${call.label} after ${call.deadline}`
    if (!isForwarded(position, call)) yield { position, call, problem: `${stated}, in a phase with no actions.` }
    const verdict = askEngine(position, call)
    if (!verdict.ok) yield { position, call, problem: `${stated}, and applyLiveness refuses it: ${verdict.reason}` }

    const early = { ...call, time: call.deadline }
    const isFirst = overdue.every(({ label, deadline }) => label !== call.label || deadline >= call.deadline)
    if (isFirst && early.time >= position.time && askEngine(position, early).ok) {
      yield { position, call: early, problem: `${stated}, and applyLiveness takes it in that very second.` }
    }
  }

  if (!position.table.engine.openings) return
  const openings = openingsOf(position)
  for (const [field, calls] of [
    ['startAt', startCalls(position)],
    ['cancelAt', cancelCalls(position)],
  ] as const) {
    const from = openings[field]
    // An opening may close again, so only its first moment must be accepted.
    const first = calls.find(({ time }) => from !== undefined && time >= from)
    const call = calls.find((one) => isForwarded(position, one) && askEngine(position, one).ok)
    if (call === first) continue
    const isEarly = call && (!first || call.time < first.time)
    const stated = from === undefined ? `no ${field}` : `${field} ${from}`
    const problem = `openings gives ${stated}, and a stranger's call at ${(isEarly ? call : first)?.time}`
    yield { position, call: isEarly ? call : first, problem: `${problem} is ${isEarly ? 'accepted' : 'refused'}.` }
  }
})
