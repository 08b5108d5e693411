import type { Address } from 'viem'
import type { LobbyEvent, LogEntry } from '../../log/hubEvents.js'
import { padAddress } from '../../padAddress.js'
import { foldMatch, type Match, type Stage } from '../../replay/replayEvent.js'
import type { MatchResult } from '../tournamentEvents.js'
import type { Pair } from './bracketRules.js'

/** One lobby of a match, when its result is asked for. `entries` are its events until then. */
export type Hearing = Pair & {
  entries: readonly LogEntry<LobbyEvent>[]
  enterBy: bigint
  endBy: bigint
  blockNumber: bigint
  timestamp: bigint
}

/** `results` has several only where an engine would be needed to choose. `quotedBy` is the engine that chose. */
export type Judgement = { results: readonly [MatchResult, ...MatchResult[]]; quotedBy?: string }

const unquoted: Judgement = { results: ['DRAWN', 'FIRST_WON', 'SECOND_WON'] }

function compareGains(first: bigint | undefined, second: bigint | undefined): MatchResult {
  if (first === undefined) return second === undefined ? 'DRAWN' : 'SECOND_WON'
  if (second === undefined || first - second > 1n) return 'FIRST_WON'
  return second - first > 1n ? 'SECOND_WON' : 'DRAWN'
}

function judgeClaims({ chainId, hub, rulesOf }: Stage, { header, ledger }: Match, hearing: Hearing): Judgement {
  const rules = rulesOf(header.game)
  if (!rules) return unquoted
  const { first, second, blockNumber, timestamp } = hearing
  const scope = { lobby: header, ledger, chainId, hub, blockNumber, timestamp }
  const gainOf = (player: Address): bigint | undefined => {
    const quote = rules.hooks.getClaim(scope, padAddress(player), '0x')
    return quote.ok ? quote.value.amount - ledger.getParticipantContext(player).totalStake : undefined
  }
  try {
    return { results: [compareGains(gainOf(first), gainOf(second))], quotedBy: rules.build }
  } catch {
    // A broken engine is no evidence against the tournament's contract.
    return unquoted
  }
}

/** A match's result by its lobby's own events. */
export function judgeLobby(stage: Stage, hearing: Hearing): Judgement {
  const { entries, first, second, enterBy, endBy, timestamp } = hearing
  const events = entries.map(({ event }) => event)
  if (events.some(({ name }) => name === 'LobbyCancelled')) return { results: ['CANCELLED'] }

  const isAbsent = (player: Address): boolean =>
    timestamp > enterBy &&
    !events.some((event) => event.name === 'Contributed' && event.participant === player && event.timestamp <= enterBy)
  if (isAbsent(first)) return { results: [isAbsent(second) ? 'BOTH_ABSENT' : 'FIRST_ABSENT'] }
  if (isAbsent(second)) return { results: ['SECOND_ABSENT'] }

  const resolved = events.find((event) => event.name === 'LobbyResolved')
  if (!resolved) return { results: [timestamp > endBy ? 'TIMED_OUT' : 'PENDING'] }
  if (resolved.mode === 'IMMEDIATE') {
    return { results: [resolved.winner === first ? 'FIRST_WON' : resolved.winner === second ? 'SECOND_WON' : 'DRAWN'] }
  }
  const match = entries.reduce<Match | undefined>((match, entry) => foldMatch(match, entry), undefined)
  return match ? judgeClaims(stage, match, hearing) : unquoted
}
