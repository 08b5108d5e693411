import type { Address } from 'viem'
import type { HubGap } from '../adapter/hubGaps.js'
import type { Divergence } from '../divergence.js'
import { createLedger, type WritableLedger } from '../ledger/createLedger.js'
import { foldLobby } from '../ledger/foldLobby.js'
import type { LobbyHeader } from '../ledger/rows.js'
import type { LobbyEvent, LogEntry } from '../log/hubEvents.js'
import type { Rules } from './bindRules.js'
import { checkHook } from './checkHook.js'
import { checkLedger } from './checkLedger.js'
import { followRuns, mergeDifferences, type PlacedDifference } from './followRuns.js'
import { isLost } from './isLost.js'
import type { RunEvent, SeatRun } from './seatRun.js'

/** All that the replay knows of a lobby. It comes from the log alone, and never from the read models. */
export type Match = {
  header: LobbyHeader
  ledger: WritableLedger
  recipients: readonly Address[]
  hasDiverged: boolean
  /** In a transcript game, by seat, from the opening randomness. Only `replayEvent` keeps them. */
  runs?: SeatRun[]
}

export type Stage = {
  chainId: number
  hub: Address
  rulesOf(game: Address): Rules | undefined
  /** What the hub does not log. Where that is a hook's output, a match can only be got by replaying it from its start. */
  gaps?: readonly HubGap[]
}

const NO_GAPS: readonly HubGap[] = []

/** Takes a match past one event, as the chain has it. The ledger grows in place, so `match` is used up. */
export function foldMatch(match: Match | undefined, entry: LogEntry<LobbyEvent>): Match {
  const { header, rows } = foldLobby(match?.header, entry)
  const ledger = match?.ledger ?? createLedger()
  if (rows.contribution) ledger.append(rows.contribution)
  const recipients = rows.step?.recipients ?? match?.recipients ?? []
  return { header, ledger, recipients, hasDiverged: match?.hasDiverged ?? false }
}

/**
 * Checks one event, and then follows the chain whatever was found, so that one bad step does not spoil the next. A hub
 * that logs no state gives nothing to follow: there, the engine's checks of a match end at its first divergence.
 *
 * @example
 * let match: Match | undefined
 * for (const entry of entries) {
 *   const step = replayEvent({ chainId, hub, rulesOf: () => bindRules(bones) }, match, entry)
 *   match = step.match
 *   console.log(step.divergences)
 * }
 */
export function replayEvent(
  { chainId, hub, rulesOf, gaps = NO_GAPS }: Stage,
  previous: Match | undefined,
  entry: LogEntry<LobbyEvent>,
): { match: Match; divergences: Divergence[]; runEvents?: RunEvent[] } {
  const { event, position, blockNumber, transactionHash } = entry
  const before = previous ?? foldMatch(undefined, entry)
  const rules = rulesOf(before.header.game)
  const scope = { lobby: before.header, ledger: before.ledger, chainId, hub, blockNumber, timestamp: event.timestamp }
  const checked = rules && !isLost(before, gaps) ? checkHook(rules, gaps, scope, event) : undefined
  const differences: PlacedDifference[] = checkLedger(before, event, gaps).concat(checked?.differences ?? [])

  // The engine's own output stands in for what the hub does not log.
  const match = foldMatch(previous, checked?.own ? { ...entry, event: { ...event, ...checked.own } } : entry)
  if (previous?.runs) match.runs = previous.runs
  const isLogged = !gaps.includes('gameState')
  const followed =
    rules?.engine.transcript &&
    followRuns({ chainId, hub, engine: rules.engine, rules: rules.engine.transcript, match, isLogged }, entry)
  if (followed) mergeDifferences(differences, followed.differences)
  match.hasDiverged ||= differences.length > 0
  const divergences = differences.map((found) => ({
    ...found,
    position,
    lobbyId: event.lobbyId,
    seq: event.seq,
    step: match.header.step,
    event: event.name,
    engineBuild: rules?.build ?? null,
    blockNumber,
    transactionHash,
  }))
  return followed ? { match, divergences, runEvents: followed.events } : { match, divergences }
}
