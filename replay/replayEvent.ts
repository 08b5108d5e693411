import type { Address } from 'viem'
import type { DivergenceRow } from '../db/tables.js'
import {
  createLedger,
  foldLobby,
  type LobbyEvent,
  type LobbyHeader,
  type LogEntry,
  type WritableLedger,
} from '../engine/index.js'
import { checkHook, type Rules } from './checkHook.js'
import { checkLedger } from './checkLedger.js'

/** All that the replay knows of a lobby. It comes from the log alone, and never from the read models. */
export type Match = {
  header: LobbyHeader
  ledger: WritableLedger
  recipients: readonly Address[]
  hasDiverged: boolean
}

export type Stage = { chainId: number; hub: Address; rulesOf(game: Address): Rules | undefined }

/** Takes a match past one event, as the chain has it. The ledger grows in place, so `match` is used up. */
export function foldMatch(match: Match | undefined, entry: LogEntry<LobbyEvent>): Match {
  const { header, rows } = foldLobby(match?.header, entry)
  const ledger = match?.ledger ?? createLedger()
  if (rows.contribution) ledger.append(rows.contribution)
  const recipients = rows.step?.recipients ?? match?.recipients ?? []
  return { header, ledger, recipients, hasDiverged: match?.hasDiverged ?? false }
}

/** Checks one event, and then follows the chain whatever was found, so that one bad step does not spoil the next. */
export function replayEvent(
  { chainId, hub, rulesOf }: Stage,
  previous: Match | undefined,
  entry: LogEntry<LobbyEvent>,
): { match: Match; divergences: DivergenceRow[] } {
  const { event, position, blockNumber, transactionHash } = entry
  const before = previous ?? foldMatch(undefined, entry)
  const rules = rulesOf(before.header.game)
  const scope = { lobby: before.header, ledger: before.ledger, chainId, hub, blockNumber, timestamp: event.timestamp }
  const differences = checkLedger(before, event)
  if (rules) differences.push(...checkHook(rules, scope, event))

  const match = previous ? foldMatch(previous, entry) : before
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
  return { match, divergences }
}
