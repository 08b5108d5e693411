import type { Divergence } from '../../divergence.js'
import type { LobbyEvent, LogEntry } from '../../log/hubEvents.js'
import { type Difference, difference } from '../../replay/difference.js'
import type { Stage } from '../../replay/replayEvent.js'
import type { ProfileRecord, TournamentEntry } from '../tournamentEvents.js'
import { checkBracket } from './checkBracket.js'
import { type Bracket, followBracket, openBracket, sequelOf } from './followBracket.js'

export type TournamentLog = {
  /** One tournament's events from its creation, in order. They end where a transaction does. */
  entries: readonly TournamentEntry[]
  /** The events of its lobbies, in order, with positions in the same log. `lobbiesToReplay` names them. */
  lobbyEntries: readonly LogEntry<LobbyEvent>[]
  /** By profile id, the record that each profile had when it joined. One that is left out had none. */
  brought?: ReadonlyMap<bigint, ProfileRecord>
  /** Events up to this position are followed, and not checked. */
  after?: bigint
}

/** `quoted` has the positions of the results that an engine's quotes decided. */
export type ReplayedTournament = { divergences: Divergence[]; quoted: Set<bigint> }

/** The events that the contract logs unasked, in the call of a seeding or a result. */
const sequels = new Set(['RecordChanged', 'RoundStarted', 'TournamentFinished'])

/** The lobbies whose events are needed to check a tournament's events after a position. */
export function lobbiesToReplay(entries: readonly TournamentEntry[], after = 0n): bigint[] {
  const ids = entries.flatMap(({ event, position }) =>
    'lobbyId' in event && (position > after || event.name === 'DrawRequested') ? event.lobbyId : [],
  )
  return [...new Set(ids)]
}

/** What a call should have logged, and did not. */
function omissions(bracket: Bracket): Difference[] {
  const next = sequelOf(bracket)
  const found: Difference[] = []
  if (bracket.raises.size > 0) {
    found.push(difference('PROFILE', { raised: Object.fromEntries(bracket.raises) }, { raised: {} }))
  }
  if (next) found.push(difference(next === 'RoundStarted' ? 'PAIRING' : 'STANDINGS', { next }, { next: null }))
  return found
}

/**
 * Works out a tournament's seeds, pairings, results, standings, prizes and records from its lobbies, and says where its
 * contract logged something else. After each event it follows the chain, so that one fault is one divergence.
 *
 * @example
 * const { divergences } = replayTournament({ chainId, hub, rulesOf: () => bindRules(rps) }, { entries, lobbyEntries })
 */
export function replayTournament(stage: Stage, log: TournamentLog): ReplayedTournament {
  const { entries, lobbyEntries, brought = new Map(), after = 0n } = log
  const found = new Map<string, Divergence>()
  const quoted = new Set<bigint>()
  const created = entries[0]?.event
  if (created?.name !== 'TournamentCreated') return { divergences: [], quoted }
  const { tournamentId, terms } = created
  const bracket = openBracket(terms, brought)
  let lobbyId = 0n

  function note(entry: TournamentEntry, differences: readonly Difference[], engineBuild: string | null = null): void {
    const { event, position, blockNumber, transactionHash } = entry
    const step = 'round' in event ? event.round : bracket.round
    const place = { position, blockNumber, transactionHash, seq: event.seq, event: event.name, step }
    for (const one of position > after ? differences : []) {
      const key = `${position} ${one.kind}`
      if (!found.has(key)) found.set(key, { ...one, ...place, tournamentId, lobbyId, engineBuild })
    }
  }

  let call: TournamentEntry | undefined
  for (const [index, entry] of entries.entries()) {
    const { event, position, blockNumber } = entry
    if (!sequels.has(event.name)) call = entry
    // A change of record belongs to the lobby of the result before it.
    if (event.name !== 'RecordChanged') lobbyId = 'lobbyId' in event ? event.lobbyId : (bracket.draw?.lobbyId ?? 0n)
    if (position > after) {
      const lobbyLog = (id: bigint | undefined): LogEntry<LobbyEvent>[] =>
        lobbyEntries.filter((other) => other.event.lobbyId === id && other.position < position)
      const { differences, quotedBy } = checkBracket({ stage, bracket, blockNumber, lobbyLog }, event)
      note(entry, differences, quotedBy)
      if (quotedBy) quoted.add(position)
    }
    followBracket(bracket, entry)

    if (sequels.has(entries[index + 1]?.event.name ?? '')) continue
    if (call?.event.name === 'Seeded' || call?.event.name === 'MatchRecorded') note(call, omissions(bracket))
    bracket.raises.clear()
  }
  return { divergences: [...found.values()].sort((a, b) => Number(a.position - b.position)), quoted }
}
