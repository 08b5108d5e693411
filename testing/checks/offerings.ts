import { type Address, zeroAddress } from 'viem'
import { checkDescriptor, type GameEngine, type Offering, type Wait } from '../../engine/index.js'
import { askEngine } from '../play/askEngine.js'
import { cast, MAX_SEATS } from '../play/cast.js'
import { createRandom } from '../play/createRandom.js'
import { type Parties, partyCalls } from '../play/partyCalls.js'
import { playCall, playFirst } from '../play/playCall.js'
import { entryCalls, openingCall } from '../play/playMatch.js'
import { contextAt, type Position, type Table, unopened } from '../play/position.js'
import { dealerOf, legalCalls, seatsOf, waitsOf } from '../play/readPosition.js'
import { startCalls } from '../play/strangerCalls.js'
import { drawVenue, offeredVariants, setTable, USUAL_STAKE } from '../play/tables.js'
import { atEachPosition, type Finding } from '../shrink/finding.js'
import { formatFinding, show } from '../shrink/formatFinding.js'

/** How many calls by parties with no seat may come between the last seat and the start. */
const MAX_PREPARATIONS = 100

export function checkOwnDescriptor(engine: GameEngine): void {
  const verdict = checkDescriptor(engine.descriptor)
  if (!verdict.ok) throw new Error(`The descriptor is wrong:\n${verdict.reason}`)
  for (const { id, undo, timeoutPolicy } of engine.descriptor.offerings) {
    const lacks = (member: keyof GameEngine, cause: string): void => {
      if (!engine[member]) throw new Error(`The offering "${id}" has ${cause}, so the engine needs ${member}.`)
    }
    if (undo) lacks('isUndo', 'undo')
    if (timeoutPolicy === 'NONE') continue
    for (const member of ['waits', 'applyLiveness'] as const) lacks(member, `the timeout policy ${timeoutPolicy}`)
  }
}

/** Opens a lobby, fills its seats, or else makes two entries, and starts it. */
function findObstacle(table: Table): Finding | undefined {
  const { engine, choice } = table
  const [empty, call] = [unopened(table), openingCall(table)]
  let position = playCall(empty, call)
  if (!position || !choice) {
    const verdict = askEngine(empty, call)
    return { position: empty, call, problem: `open refuses it: ${verdict.ok ? '' : verdict.reason}` }
  }
  const named = engine.offeringOf(contextAt(position).config)
  if (named !== choice.offering.id) return { position, problem: `offeringOf names its config ${show(named)}.` }

  const { seatCount } = choice
  if (seatCount > MAX_SEATS) return { position, problem: `The suite seats at most ${MAX_SEATS} players.` }
  while (position.lobby.participantCount < (seatCount || 2)) {
    const next = playFirst(position, entryCalls(position, position.time))
    if (!next) return { position, problem: 'enter refuses a newcomer who stakes entryStake.' }
    position = next
  }
  const seats = seatsOf(position)
  const isSeated = (player: Address): boolean => seats.includes(player)
  if (seats.length !== seatCount || !cast.players.slice(0, seatCount).every(isSeated)) {
    return { position, problem: `seats gives ${show(seats)}.` }
  }
  const random = createRandom('parties')
  for (let calls = 0; !playFirst(position, startCalls(position)); calls++) {
    const next: Position | undefined = playFirst(position, partyCalls(position, 'plays', position.time, random))
    if (!next || calls === MAX_PREPARATIONS) return { position, problem: 'A stranger can never start it.' }
    position = next
  }
  return undefined
}

export function checkOfferingsStart(engine: GameEngine, parties?: Parties): void {
  const random = createRandom('offerings')
  for (const variant of offeredVariants(engine)) {
    const table = setTable({ ...drawVenue(engine, random), parties }, variant, USUAL_STAKE, cast.host, random)
    const found = findObstacle(table)
    if (!found) continue
    const { offering, seatCount, clockSeconds } = table.choice ?? {}
    const lobby = `"${offering?.id}", with ${seatCount} seats and a clock of ${clockSeconds} s`
    throw new Error(formatFinding({ ...found, problem: `The offering ${lobby}, does not play. ${found.problem}` }))
  }
}

/** A player need not have a deadline while a wait with no actor has one, as when all are silent at once. */
function breachOf({ timeoutPolicy }: Offering, waits: readonly Wait[]): Wait | undefined {
  const isTimed = waits.some(({ actor, dueAt }) => actor === zeroAddress && dueAt !== 0n)
  return waits.find(({ actor, dueAt, forfeitAt }) => {
    if (actor === zeroAddress) return false
    if (timeoutPolicy === 'SKIP') return dueAt === 0n && !isTimed
    return timeoutPolicy === 'NONE' || dueAt !== 0n || (forfeitAt === 0n && !isTimed)
  })
}

export const keepsToOffering = atEachPosition(function* (position) {
  const { engine } = position.table
  const ctx = contextAt(position)
  const id = engine.offeringOf(ctx.config)
  const offering = engine.descriptor.offerings.find((one) => one.id === id)
  if (!offering) return

  const waits = waitsOf(position)
  const policy = `The offering "${id}" has the timeout policy ${offering.timeoutPolicy}`
  // The policy is about players. Where there are seats, only those in them are players.
  const seats = seatsOf(position)
  const isParty = (actor: Address): boolean =>
    actor !== zeroAddress && (actor === dealerOf(position) || (seats.length > 0 && !seats.includes(actor)))
  const breach = breachOf(
    offering,
    waits.filter(({ actor }) => !isParty(actor)),
  )
  if (breach) yield `${policy}, which does not fit the wait ${show(breach)}.`
  if (offering.timeoutPolicy !== 'NONE' && waits.length === 0 && engine.seatsToAct(ctx).length > 0) {
    yield `${policy}, and a seat is to act with no wait.`
  }
  if (offering.undo || !engine.isUndo) return
  const call = legalCalls(position, position.time).find(({ data }) => engine.isUndo?.(engine.codecs.move.decode(data)))
  if (call) yield { position, call, problem: `The offering "${id}" has no undo, and the last move is a legal undo.` }
})
