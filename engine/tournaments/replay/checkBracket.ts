import type { DivergenceKind } from '../../divergence.js'
import type { LobbyEvent, LogEntry } from '../../log/hubEvents.js'
import { type Difference, difference } from '../../replay/difference.js'
import type { Stage } from '../../replay/replayEvent.js'
import { type CallOffReason, emptyRecord, type TournamentEntry, type TournamentEventOf } from '../tournamentEvents.js'
import { decide, drawSeeds, firstSlots, rankPlayers, splitPool } from './bracketRules.js'
import { type Bracket, pairingOf, sequelOf } from './followBracket.js'
import { judgeLobby } from './judgeLobby.js'

/** What an event is checked against: the bracket before it, and any lobby's events before it. */
export type Evidence = {
  stage: Stage
  bracket: Bracket
  blockNumber: bigint
  lobbyLog(lobbyId: bigint | undefined): readonly LogEntry<LobbyEvent>[]
}

/** `quotedBy` is the engine whose quotes the check rests on, if it does. */
export type Checked = { differences: Difference[]; quotedBy?: string | undefined }

const STALL_SECONDS = 7n * 24n * 3600n

/** Compares each expected field with the chain's field of that name. `allowed` says whether the call may be made. */
function expecting(kind: DivergenceKind, expected: object, logged: object): Difference[] {
  const chain: Record<string, unknown> = { allowed: true, ...logged }
  const found = difference(kind, expected, Object.fromEntries(Object.keys(expected).map((key) => [key, chain[key]])))
  return found.diff.length > 0 ? [found] : []
}

function checkJoin({ bracket }: Evidence, event: TournamentEventOf<'PlayerJoined'>): Difference[] {
  const { status, terms, profiles, pool } = bracket
  const isOpen = status === 'OPEN' && event.timestamp < terms.closesAt && profiles.size < terms.size
  return [
    ...expecting('PAIRING', { allowed: isOpen && !profiles.has(event.player), entry: profiles.size }, event),
    ...expecting('PRIZE', { pool: pool + terms.entryFee }, event),
  ]
}

function checkStart({ bracket }: Evidence, event: TournamentEventOf<'DrawRequested'>): Difference[] {
  const { status, terms, profiles } = bracket
  const isClosed =
    profiles.size >= terms.size || (event.timestamp >= terms.closesAt && profiles.size >= terms.minPlayers)
  return expecting('PAIRING', { allowed: status === 'OPEN' && isClosed }, event)
}

function checkSeeds({ bracket, lobbyLog }: Evidence, event: TournamentEventOf<'Seeded'>): Difference[] {
  const { status, draw, profiles, lastJoinPosition } = bracket
  const log = lobbyLog(draw?.lobbyId)
  const asked = log.find(({ event }) => event.name === 'RandomnessRequested')
  const randomness = log.map(({ event }) => event).find((event) => event.name === 'RandomnessFulfilled')?.randomness
  const expected = {
    allowed: status === 'DRAWING',
    drawnAfterEntry:
      !!asked && !!draw && asked.position > lastJoinPosition && asked.event.timestamp >= draw.requestedAt,
    randomness,
    players: drawSeeds([...profiles.keys()], randomness ?? event.randomness),
  }
  return expecting('PAIRING', expected, { ...event, drawnAfterEntry: true })
}

function checkRound({ bracket }: Evidence, event: TournamentEventOf<'RoundStarted'>): Difference[] {
  const { round, seeds, pairings } = bracket
  const slots = round === 0 ? firstSlots(seeds) : pairings.map(({ advancing }) => advancing)
  return expecting('PAIRING', { allowed: sequelOf(bracket) === event.name, round: round + 1, slots }, event)
}

function checkOpening({ bracket, lobbyLog }: Evidence, event: TournamentEventOf<'MatchOpened'>): Difference[] {
  const { game, token, config } = bracket.terms
  const pairing = pairingOf(bracket, event)
  if (!pairing) return expecting('PAIRING', { allowed: false }, event)
  const opened = lobbyLog(event.lobbyId)[0]?.event
  const lobby = opened?.name === 'LobbyOpened' ? { ...opened, invitees: opened.invitees.toSorted() } : {}
  const expected = {
    allowed: bracket.status === 'PLAYING' && !pairing.isDecided && !pairing.lobby,
    attempt: pairing.lobbies,
    game,
    token,
    config,
    invitees: [pairing.first, pairing.second].sort(),
    timestamp: event.timestamp,
  }
  return expecting('PAIRING', expected, { attempt: event.attempt, ...lobby })
}

function checkResult(evidence: Evidence, event: TournamentEventOf<'MatchRecorded'>): Checked {
  const { stage, bracket, blockNumber, lobbyLog } = evidence
  const { first, second, lobby, lobbies = 0 } = pairingOf(bracket, event) ?? {}
  if (bracket.status !== 'PLAYING' || !first || !second || lobby?.id !== event.lobbyId) {
    return { differences: expecting('RESULT', { allowed: false, lobbyId: lobby?.id }, event) }
  }
  const enterBy = lobby.openedAt + BigInt(bracket.terms.showUpSeconds)
  const clocks = {
    enterBy,
    endBy: enterBy + BigInt(bracket.terms.matchSeconds),
    blockNumber,
    timestamp: event.timestamp,
  }
  const { results, quotedBy } = judgeLobby(stage, { first, second, entries: lobbyLog(lobby.id), ...clocks })
  const result = results.includes(event.result) ? event.result : results[0]
  const decision = decide(result, { first, second }, lobbies, bracket.seeds)
  return { differences: expecting('RESULT', { allowed: result !== 'PENDING', result, ...decision }, event), quotedBy }
}

function checkRecord({ bracket }: Evidence, event: TournamentEventOf<'RecordChanged'>): Difference[] {
  const raised = bracket.raises.get(event.player)
  const profileId = bracket.profiles.get(event.player)
  const record = { ...(bracket.records.get(event.profileId) ?? emptyRecord) }
  if (raised) record[raised] += 1
  return expecting('PROFILE', { allowed: !bracket.home.has(event.player), profileId, record }, event)
}

function checkFinish({ bracket }: Evidence, event: TournamentEventOf<'TournamentFinished'>): Difference[] {
  const { seeds, exits, pool, terms } = bracket
  return [
    ...expecting('STANDINGS', { allowed: sequelOf(bracket) === event.name, ranking: rankPlayers(seeds, exits) }, event),
    ...expecting('PRIZE', { prizes: splitPool(pool, terms.prizeBps) }, event),
  ]
}

const isOver = ({ status }: Bracket): boolean => status === 'FINISHED' || status === 'CALLED_OFF'

function checkCallOff({ bracket, lobbyLog }: Evidence, event: TournamentEventOf<'TournamentCalledOff'>): Difference[] {
  const { status, terms, profiles, draw, progressAt } = bracket
  const stalledAt = progressAt + STALL_SECONDS + BigInt(terms.showUpSeconds + terms.matchSeconds)
  const holds: Record<CallOffReason, boolean> = {
    UNFILLED: status === 'OPEN' && event.timestamp >= terms.closesAt && profiles.size < terms.minPlayers,
    NO_RANDOMNESS: status === 'DRAWING' && lobbyLog(draw?.lobbyId).some(({ event }) => event.name === 'LobbyCancelled'),
    STALLED: !isOver(bracket) && event.timestamp >= stalledAt,
  }
  return expecting('STANDINGS', { allowed: holds[event.reason] === true, reason: event.reason }, event)
}

function checkReturn({ bracket }: Evidence, event: TournamentEventOf<'ProfileReturned'>): Difference[] {
  const allowed = !bracket.home.has(event.player) && (isOver(bracket) || bracket.exits.has(event.player))
  return expecting('PROFILE', { allowed, profileId: bracket.profiles.get(event.player) }, event)
}

/** Where one event is not what the rules make of those before it. */
export function checkBracket(evidence: Evidence, event: TournamentEntry['event']): Checked {
  switch (event.name) {
    case 'PlayerJoined':
      return { differences: checkJoin(evidence, event) }
    case 'DrawRequested':
      return { differences: checkStart(evidence, event) }
    case 'Seeded':
      return { differences: checkSeeds(evidence, event) }
    case 'RoundStarted':
      return { differences: checkRound(evidence, event) }
    case 'MatchOpened':
      return { differences: checkOpening(evidence, event) }
    case 'MatchRecorded':
      return checkResult(evidence, event)
    case 'RecordChanged':
      return { differences: checkRecord(evidence, event) }
    case 'TournamentFinished':
      return { differences: checkFinish(evidence, event) }
    case 'TournamentCalledOff':
      return { differences: checkCallOff(evidence, event) }
    case 'PlayerPaid':
      return { differences: expecting('PRIZE', { amount: evidence.bracket.owed.get(event.player) ?? 0n }, event) }
    case 'ProfileReturned':
      return { differences: checkReturn(evidence, event) }
    default:
      return { differences: [] }
  }
}
