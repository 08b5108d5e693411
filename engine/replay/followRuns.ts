import { type Address, type Hex, zeroAddress } from 'viem'
import type { DivergencePlace } from '../divergence.js'
import type { GameEngine } from '../game/gameEngine.js'
import type { LobbyEvent, LogEntry } from '../log/hubEvents.js'
import { describeError } from '../printable.js'
import { foldWord, transcriptRoot } from '../transcript/hashes.js'
import { stepOf } from '../transcript/readTranscripts.js'
import type { RunRules } from '../transcript/runRules.js'
import { type TableState, tableCodec } from '../transcript/tableState.js'
import { transcriptMoveCodec } from '../transcript/transcriptMove.js'
import { compareResults } from './compareResults.js'
import { type Difference, difference } from './difference.js'
import type { Match } from './replayEvent.js'
import { advanceRun, type RunEvent, type SeatRun } from './seatRun.js'

export type PlacedDifference = Difference & Partial<DivergencePlace>
export type Followed = { differences: PlacedDifference[]; events: RunEvent[] }

/** `isLogged`: the match's state is the chain's own, and not the engine's stand-in for it. */
type Table = { chainId: number; hub: Address; engine: GameEngine; rules: RunRules; match: Match; isLogged: boolean }

/** The hooks' check reports what the protocol cannot read. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

function seatRuns({ chainId, hub, match: { header, ledger } }: Table): SeatRun[] {
  return Array.from({ length: header.participantCount }, (_, seat) => ({
    lobbyId: header.id,
    seat,
    position: header.position,
    player: ledger.participantAt(seat) ?? zeroAddress,
    fold: transcriptRoot({ chainId, hub, lobbyId: header.id, seat }),
    previewDue: null,
    length: 0,
  }))
}

function fold(run: SeatRun, word: Hex, position: bigint): void {
  Object.assign(run, { fold: foldWord(run.fold, word), length: run.length + 1, position })
}

function serve({ engine, rules, match }: Table, run: SeatRun, found: Followed): void {
  const { lobbyId, seat, position, snapshot } = run
  if (run.isBroken || snapshot?.ending) return
  try {
    for (const told of advanceRun(rules, engine.codecs.config.decode(match.header.config), run))
      found.events.push({ lobbyId, position, index: found.events.length, seat, ...told })
    run.previewDue = position
  } catch (error) {
    Object.assign(run, { isBroken: true, previewDue: null })
    const thrown = difference('ENGINE_ERROR', { error: describeError(error) }, {})
    found.differences.push({ ...thrown, seat, packet: snapshot?.packets ?? null })
  }
}

function checkFold(run: SeatRun, { folds }: TableState): PlacedDifference[] {
  const { seat, length } = run
  if (run.hasStrayed || folds[seat] === run.fold) return []
  run.hasStrayed = true
  const found = difference('FOLD', { folds: { [seat]: run.fold } }, { folds: { [seat]: folds[seat] } })
  return [{ ...found, seat, packet: length < 2 ? null : Math.floor(length / 2) - 1 }]
}

function checkResult(rules: RunRules, run: SeatRun, { results }: TableState): PlacedDifference[] {
  const { seat, snapshot } = run
  const chain = results[seat]
  if (run.isBroken || !snapshot || !chain) return []
  run.previewDue = chain === snapshot.result ? null : run.position
  if (chain === snapshot.result) return []
  return [{ ...compareResults('SETTLEMENT', rules, { seat, engine: snapshot.result, chain }), seat }]
}

/** Takes a transcript match's runs past the event that `match` has just been folded over. It never throws. */
export function followRuns(table: Table, { event, position }: LogEntry<LobbyEvent>): Followed {
  const { rules, match, isLogged } = table
  const found: Followed = { differences: [], events: [] }
  const step = stepOf(event)
  if (!step || step.kind === 'START') return found
  match.runs ??= seatRuns(table)
  const state = isLogged ? attempt(() => tableCodec.decode(match.header.gameState)) : undefined

  if (step.kind === 'RANDOMNESS') {
    for (const run of match.runs.filter(({ length, isSettled }) => length % 2 === 0 && !isSettled)) {
      fold(run, step.data, position)
      serve(table, run, found)
      if (state) found.differences.push(...checkFold(run, state))
    }
    return found
  }
  const move = attempt(() => transcriptMoveCodec.decode(step.data))
  const run = move && match.runs[move.seat]
  if (run && move.kind === 'COMMIT') {
    fold(run, move.packet, position)
    run.pending = move.packet
    if (state) found.differences.push(...checkFold(run, state))
  } else if (run && move.kind === 'SETTLE') {
    Object.assign(run, { isSettled: true, position })
    if (state) found.differences.push(...checkResult(rules, run, state))
  }
  return found
}

/** An event has one divergence of a kind. Where the hooks' check has found it too, that one gains the place. */
export function mergeDifferences(differences: PlacedDifference[], placed: readonly PlacedDifference[]): void {
  for (const one of placed) {
    const same = differences.find(({ kind }) => kind === one.kind)
    if (!same) differences.push(one)
    else if (same.seat === undefined) Object.assign(same, { seat: one.seat, packet: one.packet ?? null })
  }
}
