import { zeroAddress } from 'viem'
import { askEngine, isForwarded } from '../play/askEngine.js'
import { cast } from '../play/cast.js'
import { playCall } from '../play/playCall.js'
import { type Call, contextAt, type Position } from '../play/position.js'
import { legalCalls, legalEntryCalls, momentsOf, seatsOf, waitsOf } from '../play/readPosition.js'
import { livenessCall } from '../play/strangerCalls.js'
import { settlementCalls } from '../play/transcriptCalls.js'
import { atEachPosition, type Finding } from '../shrink/finding.js'
import { show } from '../shrink/formatFinding.js'
import { readersOf } from './watchEngine.js'

/** Now, and one other moment, which changes from call to call. */
function timesToTry(position: Position): bigint[] {
  const moments = momentsOf(position)
  return [...new Set([position.time, moments[position.depth % moments.length] ?? position.time])]
}

export const acceptsLegalMoves = atEachPosition(function* (position) {
  for (const call of timesToTry(position).flatMap((time) => legalCalls(position, time))) {
    const listed = 'legalMoves lists the last move'
    if (!isForwarded(position, call))
      yield { position, call, problem: `${listed} in a phase in which the hub takes none.` }
    const verdict = askEngine(position, call)
    if (!verdict.ok) yield { position, call, problem: `${listed}, and applyMove refuses it: ${verdict.reason}` }
  }
})

export const acceptsLegalEntries = atEachPosition(function* (position) {
  const [offered] = position.table.engine.legalEntries?.(contextAt(position), { seat: null }) ?? []
  if (offered) yield `A spectator has the legal entry ${show(offered)}.`
  for (const call of timesToTry(position).flatMap((time) => legalEntryCalls(position, time))) {
    const listed = 'legalEntries lists the last entry'
    if (!isForwarded(position, call)) yield { position, call, problem: `${listed} in a lobby that has ended.` }
    const verdict = askEngine(position, call)
    if (!verdict.ok) yield { position, call, problem: `${listed}, and enter refuses it: ${verdict.reason}` }
  }
})

export const movesOnlyInTurn = atEachPosition(function* (position) {
  const { engine } = position.table
  const ctx = contextAt(position)
  const [seats, toAct] = [engine.seats(ctx), engine.seatsToAct(ctx)]
  for (const seat of toAct) if (!seats[seat]) yield `seatsToAct names seat ${seat}, in which nobody sits.`

  for (const reader of readersOf(position).filter(({ seat }) => seat === null || !toAct.includes(seat))) {
    const [move] = engine.legalMoves(ctx, reader)
    const who = reader.seat === null ? 'A spectator' : `Seat ${reader.seat}`
    if (move !== undefined)
      yield `${who} is not among the seats to act, ${show(toAct)}, and has the move ${show(move)}.`
  }
  // Anyone may settle a seat of a transcript game.
  const anyones = new Set(settlementCalls(position).map(({ data }) => data))
  const legal = legalCalls(position, position.time).find(({ data }) => !anyones.has(data))
  if (!legal) return
  const idle = seats.filter((player, seat) => !toAct.some((other) => other === seat || seats[other] === player))
  for (const actor of [...idle, cast.stranger].filter((player) => player !== null)) {
    const call = { ...legal, actor }
    if (askEngine(position, call).ok)
      yield { position, call, problem: 'applyMove takes a move from one who is not to act.' }
  }
})

function* compareWithSkip(position: Position, skip: Call, seat: number, actor: Call['actor']): Generator<Finding> {
  const { engine } = position.table
  const forced = engine.forcedMove?.(contextAt(position, skip.time), seat)
  // A `SKIP` may also pass, which no move does.
  if (forced === undefined) return
  const data = engine.codecs.move.encode(forced)
  const isForced = (call: Call): boolean => call.actor === actor && call.data === data
  // A game that refuses late moves never plays the move at the time of a `SKIP`, so there is nothing to compare.
  const late = legalCalls(position, skip.time).find(isForced)
  if (!late && !legalCalls(position, position.time).some(isForced)) {
    yield { position, problem: `The forced move of seat ${seat}, ${show(forced)}, is not among its legal moves.` }
  }
  const [played, skipped] = [late && playCall(position, late), playCall(position, skip)]
  if (!played || !skipped) return
  const [afterMove, afterSkip] = [played, skipped].map((next) =>
    show({ phase: next.lobby.phase, state: contextAt(next).state, recipients: next.recipients }),
  )
  if (afterMove !== afterSkip) {
    const problem = `SKIP does not play the forced move ${show(forced)}.\n  The move: ${afterMove}\n  The SKIP: ${afterSkip}`
    yield { position, call: skip, problem }
  }
}

export const skipsByForcedMove = atEachPosition(function* (position) {
  for (const { actor, subject, dueAt } of waitsOf(position)) {
    const seat = seatsOf(position).indexOf(actor)
    if (actor === zeroAddress || dueAt === 0n || seat === -1) continue
    const time = dueAt < position.time ? position.time : dueAt + 1n
    yield* compareWithSkip(position, livenessCall('SKIP', cast.stranger, time, subject), seat, actor)
  }
})
