import type { Address } from 'viem'
import type {
  ProfileRecord,
  TournamentEntry,
  TournamentEventOf,
  TournamentStatus,
  TournamentTerms,
} from '../tournamentEvents.js'
import { countRaised, type Decision, type Exit, type Slot } from './bracketRules.js'

/** A match of the latest round. `lobby` is the one whose result is awaited. */
export type Pairing = Decision & {
  first: Slot
  second: Slot
  lobbies: number
  lobby: { id: bigint; openedAt: bigint } | undefined
}

/** All that the replay knows of a tournament. It is what the contract logged, right or wrong. */
export type Bracket = {
  terms: TournamentTerms
  status: TournamentStatus
  /** Each player's profile, in the order of joining. */
  profiles: Map<Address, bigint>
  lastJoinPosition: bigint
  pool: bigint
  progressAt: bigint
  draw: { lobbyId: bigint; requestedAt: bigint } | undefined
  seeds: readonly Address[]
  round: number
  pairings: Pairing[]
  exits: Map<Address, Exit>
  /** By profile id. */
  records: Map<bigint, ProfileRecord>
  /** What the last seeding or result adds to each player's record, until that change is logged. */
  raises: Map<Address, keyof ProfileRecord>
  owed: Map<Address, bigint>
  home: Set<Address>
}

export function openBracket(terms: TournamentTerms, brought: ReadonlyMap<bigint, ProfileRecord>): Bracket {
  return {
    terms,
    status: 'OPEN',
    profiles: new Map(),
    lastJoinPosition: 0n,
    pool: 0n,
    progressAt: terms.closesAt,
    draw: undefined,
    seeds: [],
    round: 0,
    pairings: [],
    exits: new Map(),
    records: new Map(brought),
    raises: new Map(),
    owed: new Map(),
    home: new Set(),
  }
}

/** What the contract must log next, in the same call, once nothing is left to play in a round. */
export function sequelOf({ status, pairings }: Bracket): 'RoundStarted' | 'TournamentFinished' | null {
  if (status !== 'PLAYING' || pairings.some(({ isDecided }) => !isDecided)) return null
  return pairings.length === 1 ? 'TournamentFinished' : 'RoundStarted'
}

export function pairingOf(bracket: Bracket, { round, index }: { round: number; index: number }): Pairing | undefined {
  return round === bracket.round ? bracket.pairings[index] : undefined
}

function pairUp(slots: readonly Slot[]): Pairing[] {
  return slots.slice(0, slots.length / 2).map((first, index) => {
    const second = slots[slots.length - 1 - index] ?? null
    const isBye = !first || !second
    return {
      first,
      second,
      lobbies: 0,
      lobby: undefined,
      isDecided: isBye,
      advancing: isBye ? (first ?? second) : null,
    }
  })
}

function followResult(bracket: Bracket, event: TournamentEventOf<'MatchRecorded'>): void {
  const { round, result, isDecided, advancing } = event
  const pairing = pairingOf(bracket, event)
  if (!pairing) return
  Object.assign(pairing, { lobby: undefined, isDecided, advancing })
  const wasAbsent = result === 'FIRST_ABSENT' || result === 'SECOND_ABSENT' || result === 'BOTH_ABSENT'
  for (const player of [pairing.first, pairing.second]) {
    if (!player) continue
    const raised = countRaised(result, player === advancing)
    if (raised) bracket.raises.set(player, raised)
    if (isDecided && player !== advancing) bracket.exits.set(player, { round, wasAbsent })
  }
}

/** Takes a bracket past one event, in place. */
export function followBracket(bracket: Bracket, { event, position }: TournamentEntry): void {
  switch (event.name) {
    case 'PlayerJoined':
      bracket.profiles.set(event.player, event.profileId)
      bracket.lastJoinPosition = position
      bracket.pool = event.pool
      break
    case 'DrawRequested':
      bracket.status = 'DRAWING'
      bracket.progressAt = event.timestamp
      bracket.draw = { lobbyId: event.lobbyId, requestedAt: event.timestamp }
      break
    case 'Seeded':
      bracket.status = 'PLAYING'
      bracket.progressAt = event.timestamp
      bracket.seeds = event.players
      for (const player of event.players) bracket.raises.set(player, 'tournaments')
      break
    case 'RoundStarted':
      bracket.round = event.round
      bracket.pairings = pairUp(event.slots)
      break
    case 'MatchOpened': {
      const lobby = { id: event.lobbyId, openedAt: event.timestamp }
      bracket.progressAt = event.timestamp
      Object.assign(pairingOf(bracket, event) ?? {}, { lobby, lobbies: event.attempt + 1 })
      break
    }
    case 'MatchRecorded':
      bracket.progressAt = event.timestamp
      followResult(bracket, event)
      break
    case 'RecordChanged':
      bracket.records.set(event.profileId, event.record)
      bracket.raises.delete(event.player)
      break
    case 'TournamentFinished':
      bracket.status = 'FINISHED'
      bracket.owed = new Map(event.ranking.map((player, place) => [player, event.prizes[place] ?? 0n]))
      break
    case 'TournamentCalledOff':
      bracket.status = 'CALLED_OFF'
      bracket.owed = new Map([...bracket.profiles.keys()].map((player) => [player, bracket.terms.entryFee]))
      break
    case 'PlayerPaid':
      bracket.owed.delete(event.player)
      break
    case 'ProfileReturned':
      bracket.home.add(event.player)
  }
}
