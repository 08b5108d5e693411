import type { Address } from 'viem'
import { isLive, listClaims } from '../../engine/index.js'
import { cast } from './cast.js'
import type { Random } from './createRandom.js'
import { partyCalls } from './partyCalls.js'
import { playCall, playFirst } from './playCall.js'
import { type Call, historyOf, type Position, participantsOf, type Table, unopened } from './position.js'
import { entryStakeOf, legalCalls, legalEntryCalls, momentsOf, read, seatsOf } from './readPosition.js'
import { cancelCalls, livenessCall, overdueCalls, randomnessCall, startCalls, strangerCalls } from './strangerCalls.js'
import { transcriptPlays } from './transcriptCalls.js'

/** A longer match is cut short. */
export const MAX_CALLS = 2000
/** How many calls may be played in search of one draw. */
const DRAW_SEARCH_CALLS = 5000

/** How a match is meant to go, if its game allows. */
export const aims = [
  'play',
  'stall',
  'draw',
  'FORFEIT',
  'RESIGN',
  'ADVANCE',
  "opener's cancel",
  "stranger's cancel",
  'cancel in play',
  'stall',
  'play',
  'play',
] as const
export type Aim = (typeof aims)[number]

type Style = { stalls: boolean; entries: number; random: Random }

export function openingCall({ opener, openedAt }: Table): Call {
  return { label: 'open', hook: 'onLobbyOpen', actor: opener, time: openedAt, data: '0x' }
}

/** First anyone with any stake, which makes repeated and odd ones, and then a newcomer with the least. */
export function* entryCalls(position: Position, soon: bigint, random?: Random): Generator<Call> {
  const least = entryStakeOf(position)
  const { participantCount } = position.lobby
  const entry = (actor: Address, stake: bigint, time: bigint): Call => {
    return { label: 'entry', hook: 'onEntry', actor, stake, time, data: '0x' }
  }
  if (random) {
    const stake = least * BigInt(1 + random.below(3)) + BigInt(random.below(3))
    yield entry(random.pick(cast.players.slice(0, participantCount + 2)), stake, soon)
  }
  const newcomer = cast.players.find((player) => position.ledger.participantIndex(player) === undefined)
  if (!newcomer) return
  yield entry(newcomer, least, soon)
  for (const time of momentsOf(position)) yield entry(newcomer, least, time)
}

/** What might be called next, the likeliest first. */
function* nextCalls(position: Position, { stalls, entries, random }: Style): Generator<Call> {
  const { phase, contributionCount } = position.lobby
  const soon = position.time + BigInt(random.below(3))
  const isLate = stalls && random.oneIn(3)
  const time = isLate ? random.pick(momentsOf(position)) : soon

  if (phase === 'WAITING_FOR_PLAYERS') {
    yield* partyCalls(position, 'plays', time, random)
    const seats = seatsOf(position)
    if (seats.length > 0 ? seats.includes(null) : contributionCount < entries) yield* entryCalls(position, time, random)
    yield* startCalls(position, random.pick([cast.stranger, ...participantsOf(position)]))
    yield* entryCalls(position, soon)
  } else if (phase === 'WAITING_RANDOMNESS') {
    yield randomnessCall(random.bytes(32), time)
  } else {
    if (random.oneIn(20)) yield* entryCalls(position, soon, random)
    if (isLate && random.oneIn(2)) yield* random.sample(overdueCalls(position).filter(({ label }) => label === 'SKIP'))
    yield* partyCalls(position, 'plays', time, random)
    const forSale = legalEntryCalls(position, time)
    if (forSale.length > 0 && random.oneIn(3)) yield random.pick(forSale)
    yield* transcriptPlays(position, time, random)
    for (const at of new Set([time, soon, position.time])) yield* random.sample(legalCalls(position, at))
  }
  yield* strangerCalls(position)
}

function playOn(from: Position, style: Style): Position {
  let position = from
  while (isLive(position.lobby.phase) && position.depth < MAX_CALLS) {
    const next = playFirst(position, nextCalls(position, style))
    if (!next) break
    position = next
  }
  return position
}

/** The calls by which a match leaves its course for this aim. */
function diversions(position: Position, aim: Aim, random: Random): Call[] {
  const hasStarted = position.lobby.step > 0
  if (aim === "opener's cancel") return cancelCalls(position, position.table.opener).slice(0, 1)
  if (aim === "stranger's cancel") return hasStarted ? [] : cancelCalls(position)
  if (aim === 'cancel in play') return hasStarted ? cancelCalls(position) : []
  if (aim === 'RESIGN') return random.sample(participantsOf(position)).map((by) => livenessCall(aim, by, position.time))
  return random.sample(overdueCalls(position).filter(({ label }) => label === aim))
}

/** How a match ended, such as `won after FORFEIT` or `split unevenly after move`. */
export function endingOf(position: Position): string {
  const { lobby, recipients, last } = position
  if (!last || isLive(lobby.phase)) return 'unfinished'
  if (lobby.phase === 'CANCELLED') {
    const by = last.call.actor === lobby.opener ? 'the opener' : 'a stranger'
    return `cancelled by ${by} ${lobby.step === 0 ? 'before' : 'after'} the start`
  }
  if (recipients.length === 1) return `won after ${last.call.label}`
  const claims = read(position, [], (engine, ctx) => listClaims(engine, ctx, recipients))
  const isEven = new Set(claims.map(({ amount }) => amount)).size <= 1
  return `split ${isEven ? 'evenly' : 'unevenly'} after ${last.call.label}`
}

/**
 * Draws are rare in most games, so a match is wound back a little and played on until there is one. The longer of two
 * is kept, as a match that stays undecided is nearer to a draw. One that has stopped growing is wound back far.
 */
function findDraw(match: Position, style: Style): Position {
  const isDrawn = ({ lobby, recipients }: Position): boolean => lobby.phase === 'RESOLVED' && recipients.length !== 1
  let [kept, spent, failures] = [match, 0, 0]
  while (!isDrawn(kept) && kept.lobby.step > 2 && spent < DRAW_SEARCH_CALLS) {
    const steps = historyOf(kept).filter(({ lobby }) => lobby.step > 0 && isLive(lobby.phase))
    const isStuck = failures >= 12
    const from = style.random.pick(isStuck ? steps : steps.slice(-8))
    const tried = playOn(from, style)
    spent += 1 + tried.depth - from.depth
    const isBetter = isStuck || isDrawn(tried) || tried.depth > kept.depth
    failures = isBetter ? 0 : failures + 1
    if (isBetter) kept = tried
  }
  return kept
}

/** A whole match, from what the engine alone says. It is the unopened lobby if the engine refuses the config. */
export function playMatch(table: Table, aim: Aim, random: Random): Position {
  const stalls = aim === 'stall' || (aim !== 'play' && aim !== 'draw' && random.oneIn(2))
  const style = { stalls, entries: 2 + random.below(random.oneIn(8) ? 30 : 6), random }
  const match = playOn(playCall(unopened(table), openingCall(table)) ?? unopened(table), style)
  if (aim === 'play' || aim === 'stall') return match
  if (aim === 'draw') return findDraw(match, style)
  for (const position of random.sample(historyOf(match))) {
    const diverted = isLive(position.lobby.phase) && playFirst(position, diversions(position, aim, random))
    if (diverted) return playOn(diverted, style)
  }
  return match
}
